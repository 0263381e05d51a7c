# Everyday tasks. Tests skip what they cannot find: see .ci/run for the full set-up.
.PHONY: build test race lint cross bench generate dist image

# The programs are static. Tests and linters then share their build cache.
export CGO_ENABLED := 0

build: ## both programs, into bin/
	go build -o bin/ ./cmd/...

test:
	go test ./...

# Each thread has its own copy of these packages' state, and watching them makes a search ten times as slow.
# What threads share, such as the tables and the marks, is in other packages.
UNSHARED := search internal/chess internal/chess/nnue internal/shogi/board internal/shogi/search
# The linker may take these packages' copies of generic code, such as sync.Map's, for the whole program.
# Without intrinsics, their atomic operations stay calls that the detector sees.
UNWATCHED := -race=false -d=ssa/intrinsics/off

race:
	CGO_ENABLED=1 go test -race -short $(UNSHARED:%=-gcflags='brethren/%=$(UNWATCHED)') ./...

lint:
	golangci-lint run ./...
	go vet ./...
	cd internal/front/page && npm ci --silent --no-audit --no-fund && npx --no-install tsc

cross: ## check that every platform compiles
	for os in linux darwin windows; do for arch in amd64 arm64; do \
		GOOS=$$os GOARCH=$$arch go build ./cmd/... || exit 1; done; done

bench: ## the node count that a commit to the search quotes
	go run ./cmd/brethren bench

generate: ## the amd64 assembly
	go generate ./...

dist: ## release archives, into dist/; TARGETS=linux/amd64 builds one
	go run ./deploy/dist $(TARGETS:%=-targets %) $(VERSION:%=-version %)

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
IMAGE ?= brethren:$(VERSION)
ARCH ?= $(shell go env GOARCH)
BUILDER ?= $(if $(shell command -v docker),docker,podman)
IMAGE_DIR ?= dist/image
IMAGE_GOFLAGS ?= -trimpath

image: ## a container image with no base image; ENGINE=/usr/games/stockfish adds that program and its libraries
	rm -rf $(IMAGE_DIR)/root && mkdir -p $(IMAGE_DIR)/root $(IMAGE_DIR)/state && cp LICENSE $(IMAGE_DIR)/root/
	GOOS=linux GOARCH=$(ARCH) go build $(IMAGE_GOFLAGS) -ldflags "-s -w -X main.release=$(VERSION)" -o $(IMAGE_DIR)/root/brethren ./cmd/brethren
	$(if $(ENGINE),cp -L --parents $(abspath $(ENGINE)) $$(ldd $(ENGINE) | grep -o '/[^ ]*') $(IMAGE_DIR)/root)
	chmod -R u+w,go=rX $(IMAGE_DIR)/root
	$(BUILDER) build --network none --platform linux/$(ARCH) --build-arg FILES=prebuilt --build-arg VERSION=$(VERSION) \
		-f deploy/Dockerfile -t $(IMAGE) $(IMAGE_DIR)
