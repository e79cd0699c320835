# The other tests use a stand-in. This checks the same contract against the real server.
name: EventStoreDB

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  contract:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    services:
      kurrentdb:
        # It must be a release: the client cannot connect to a version with a suffix.
        image: kurrentplatform/kurrentdb:26.0.3
        env:
          KURRENTDB_INSECURE: "true"
          KURRENTDB_CLUSTER_SIZE: "1"
          KURRENTDB_NODE_PORT: "2113"
          KURRENTDB_TELEMETRY_OPTOUT: "true"
        ports:
          - 2113:2113
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Wait for the server
        run: curl --fail --silent --show-error --max-time 5 --retry 60 --retry-delay 2 --retry-all-errors http://127.0.0.1:2113/health/live
      - name: Run the contract suite
        run: go test -race -count=1 -v -run '^TestContractOnARealServer$' ./eventstore/esdb
        env:
          LINKLEDGER_TEST_ESDB: esdb://127.0.0.1:2113?tls=false
      - name: Show the server's log
        if: failure()
        run: docker logs ${{ job.services.kurrentdb.id }}
