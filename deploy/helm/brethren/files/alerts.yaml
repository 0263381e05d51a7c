# Prometheus alert rules. They work as a rule file outside Kubernetes too.
groups:
  - name: brethren
    rules:
      - alert: BrethrenCoordinatorDown
        expr: >-
          group by (namespace, job) (max_over_time(brethren_threads[6h]))
          unless group by (namespace, job) (brethren_threads)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The coordinator of {{ $labels.job }} has stopped answering."
      - alert: BrethrenBrokerUnreachable
        expr: brethren_broker_connected == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is not connected to the NATS broker. Its log names the cause."
      - alert: BrethrenNoWorkers
        expr: brethren_searches > 0 and brethren_threads == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Searches on {{ $labels.job }} wait, and no worker can take them."
      - alert: BrethrenWorkersUnusable
        expr: brethren_workers{state="waiting"} > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} workers of {{ $labels.job }} run another version or evaluator. An upgrade may be stuck."
      - alert: BrethrenWorkersKeepFailing
        expr: increase(brethren_jobs_reissued_total[10m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} keeps losing workers in the middle of their jobs."
      - alert: BrethrenSlowRoundTrips
        expr: histogram_quantile(0.5, rate(brethren_round_trip_seconds_bucket[5m])) > 0.025
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Most round trips of {{ $labels.job }} take over 25 ms. Check the network and CPU throttling."
      - alert: BrethrenGamesStartSlowly
        expr: histogram_quantile(0.95, rate(brethren_first_line_seconds_bucket{priority="game"}[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Moves of games on {{ $labels.job }} wait over 250 ms for their first line."
