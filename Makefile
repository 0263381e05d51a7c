# Everyday tasks. Tests skip what they cannot find: see .ci/run for the full set-up.
.PHONY: build test race lint cross bench generate dist

build: ## both programs, into bin/
	CGO_ENABLED=0 go build -o bin/ ./cmd/...

test:
	go test ./...

race:
	go test -race -short ./...

lint:
	golangci-lint run ./...
	go vet ./...
	cd internal/front/page && npm ci --silent --no-audit --no-fund && npx --no-install tsc

cross: ## check that every platform compiles
	for os in linux darwin windows; do for arch in amd64 arm64; do \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build ./cmd/... || exit 1; done; done

bench: ## the node count that a commit to the search quotes
	go run ./cmd/brethren bench

generate: ## the AVX2 assembly
	go generate ./...

dist: ## release archives, into dist/; TARGETS=linux/amd64 builds one
	go run ./deploy/dist $(TARGETS:%=-targets %) $(VERSION:%=-version %)
