GOLANGCI_LINT ?= golangci-lint

.PHONY: build test lint acceptance bench

build:
	go build -o drl-trade ./cmd/drl-trade

test:
	go test ./...

lint:
	go vet -tags acceptance ./...
	$(GOLANGCI_LINT) run --build-tags acceptance ./...

# DRL_TRADE_DATA names the folder of outside data; see docs/results.md. RUN picks checks by name.
acceptance:
	go test -tags acceptance -count=1 -timeout 3h -v -run '$(RUN)' ./internal/acceptance
