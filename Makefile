VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
LINT_VERSION = v2.12.2
LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

.PHONY: build test lint demo bench dist

build:
	$(BUILD) -o prarchive ./cmd/prarchive

test:
	go test ./...

lint:
	$(LINT) run
	go vet ./...

demo: build
	./prarchive demo --db demo.db
	./prarchive query --db demo.db 'SELECT number, state, author, title FROM prs LIMIT 7'

# BENCH narrows it, as in BENCH=Scale/10x. BASELINE names another build to compare with. See docs/performance.md.
BENCH ?= .
BENCH_DIR ?= $(CURDIR)/.bench
STANDIN ?= $(CURDIR)/../shared/standin/serve
bench: build
	PRARCHIVE_BENCH_PROGRAM=$(CURDIR)/prarchive PRARCHIVE_BENCH_DIR=$(BENCH_DIR) PRARCHIVE_STANDIN=$(STANDIN) PRARCHIVE_BENCH_BASELINE=$(BASELINE) \
		go test -p 1 -timeout 0 -run '^$$' -bench '$(BENCH)' -benchtime 300ms ./cmd/prarchive ./scrape/page

dist:
	rm -rf dist && mkdir dist
	for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; \
		case $$os in windows) suffix=.exe;; *) suffix=;; esac; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o dist/prarchive-$$os-$$arch$$suffix ./cmd/prarchive || exit; \
	done
	cd dist && { command -v sha256sum >/dev/null && sha256sum prarchive-* || shasum -a 256 prarchive-*; } > SHA256SUMS
