VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)

GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := .cache/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

# The race detector needs a C compiler; nothing else does. It watches every package:
# with SQLite's left out, it reports a race inside the standard library.
RACE := $(shell [ "$$(go env CGO_ENABLED)" = 1 ] && command -v "$$(go env CC)" >/dev/null && echo -race)

# The first of the four ports that make stack uses.
STACK_PORT ?= 8080

# What make dist builds, where it goes, and with which flags of go build.
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
DIST_DIR := dist
DIST_FLAGS := -trimpath

.PHONY: build dist run stack test test-packages test-e2e lint bench chaos simulate

build:
	CGO_ENABLED=0 go build -ldflags '-X linkledger/internal/cli.version=$(VERSION)' -o linkledger .

dist:
	DIST_FLAGS='$(DIST_FLAGS)' scripts/dist '$(DIST_DIR)' '$(VERSION)' $(PLATFORMS)

run: build
	./linkledger serve

stack: build
	scripts/stack $(STACK_PORT)

# lint runs all of go vet, so the tests need not run part of it again.
TEST := scripts/with-services go test -vet=off -count=1 -timeout 30m
E2E := linkledger/internal/testing/e2e
# These tests work through large tables and lists, one step at a time, and take the race detector many minutes.
UNWATCHED := $(addprefix linkledger/,readmodels/dashboard internal/cli clicks/enrich internal/testing/extremes)

test: test-packages test-e2e

test-packages:
	$(TEST) $(RACE) $(filter-out $(E2E) $(UNWATCHED),$(shell go list ./...))
	CGO_ENABLED=0 $(TEST) $(UNWATCHED)

# These start hundreds of servers, which the race detector slows many times over. So it watches the whole program only
# in the tests that set requests against each other.
test-e2e:
	CGO_ENABLED=0 $(TEST) -parallel 4 $(E2E)
	$(if $(RACE),$(TEST) $(RACE) -run '^TestRaces$$|OneWins$$|OneRemains$$' $(E2E))

# BENCH and CHAOS take further flags; see docs/performance.md and docs/development.md.
bench: build
	scripts/with-services go run ./scripts/bench $(BENCH)

chaos:
	scripts/with-services go test ./internal/testing/e2e -run '^TestChaos' -count=1 -v -timeout 45m -chaos.for=5m -chaos.profile=all -chaos.seed=0 $(CHAOS)

# How many seeds make simulate runs, from which, and how often each.
SEEDS := 1000
FIRST_SEED := 1
REPEAT := 1

simulate:
	go test ./internal/testing/simulation -run '^TestEveryPromise' -count=$(REPEAT) -v -timeout 0 -simulation.seeds=$(SEEDS) -simulation.first=$(FIRST_SEED)

# Without C, as the program is shipped, every step here shares what make build compiles.
lint: export CGO_ENABLED := 0
lint: export GOGC := 300
lint: $(GOLANGCI_LINT)
	go build -o /dev/null .
	go vet ./...
	$(GOLANGCI_LINT) run

$(GOLANGCI_LINT):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
