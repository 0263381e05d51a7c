version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    depguard: # The layers of docs/architecture.md. Tests may import anything.
      rules:
        values:
          files: ["**/internal/game/*.go", "**/internal/api/*.go", "!$test"]
          deny:
            - {pkg: brethren/, desc: every layer imports this package}
        games:
          list-mode: lax
          files: ["**/search/*.go", "**/internal/chess/**", "**/internal/shogi/**", "**/internal/game/job/*.go", "**/internal/game/swindle/*.go", "!$test"]
          deny:
            - {pkg: brethren/, desc: a game knows nothing of the cluster or its clients}
          allow: [brethren/internal/game$, brethren/internal/game/job, brethren/internal/game/swindle, brethren/internal/parallel/share,
            brethren/hashtable, brethren/internal/chess, brethren/internal/shogi, brethren/internal/textfile, brethren/internal/outfile,
            brethren/internal/hugepage, brethren/configs]
        parallel-search:
          list-mode: lax
          files: ["**/coordinator/**", "**/worker/*.go", "**/wire/*.go", "**/hashtable/*.go", "**/internal/parallel/**", "!$test"]
          deny:
            - {pkg: brethren/, desc: the parallel search knows no game and no client}
            - {pkg: github.com/hashicorp/memberlist, desc: membership belongs to internal/cluster}
          allow: [brethren/internal/game$, brethren/internal/game/job, brethren/internal/parallel, brethren/hashtable, brethren/wire,
            brethren/coordinator/internal, brethren/internal/hugepage]
        no-io:
          files: ["**/coordinator/internal/schedule/*.go", "**/internal/parallel/**", "!$test"]
          deny:
            - {pkg: github.com/nats-io, desc: the scheduler and the split tree do no I/O}
        analysis:
          files: ["**/internal/analysis/**", "**/internal/engines/**", "**/internal/game/variants/*.go", "!$test"]
          deny:
            - {pkg: brethren/internal/cluster, desc: analysis does not know how its cluster was started}
        below-the-front:
          files: ["**/internal/analysis/**", "**/internal/engines/**", "**/internal/game/**", "**/internal/cluster/**", "!$test"]
          deny:
            - {pkg: brethren/internal/front, desc: front ends lie above this layer}
            - {pkg: brethren/client, desc: front ends lie above this layer}
        product:
          files: [$all, "!**/cmd/**", "!**/internal/lab/**", "!**/internal/testkit/**", "!$test"]
          deny:
            - {pkg: brethren/internal/lab, desc: only commands use the lab}
            - {pkg: brethren/internal/testkit, desc: only tests and the lab use test rigs}
    revive:
      rules:
        - name: exported
          arguments: [disable-checks-on-constants, disable-stuttering-check]
        - name: package-comments
        - name: context-as-argument
        - name: dot-imports
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
  exclusions:
    presets:
      - std-error-handling
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
formatters:
  enable:
    - gofmt
