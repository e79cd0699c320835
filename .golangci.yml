version: "2"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [linkledger]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocritic
    - gosec
    - lll
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usetesting

  exclusions:
    rules:
      - {linters: [forbidigo], path-except: ^domain/}
      # Tests run our own binary, read their own files and use fixed keys.
      - {linters: [gosec], path: _test\.go$}
      # A struct tag cannot be wrapped.
      - {linters: [lll], source: '`(json|name|help|arg|cmd|flag|env|default|embed|enum|short|required|optional|placeholder):".*`$'}
      - {linters: [revive], path: ^domain/, text: "exported method .*\\.Type should have comment"}

  settings:
    errcheck:
      check-type-assertions: true
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io.Closer).Close
        - (net.Conn).Close
        - (net.Listener).Close
        - (*database/sql.DB).Close
        - (*database/sql.Rows).Close
        - (*database/sql.Stmt).Close
        - (*database/sql.Tx).Rollback
        - os.RemoveAll
    forbidigo:
      forbid:
        - {pattern: "^time\\.(Now|Since|Until)$", msg: the domain has no clock; pass the time in}
    gosec:
      excludes:
        # Table names cannot be parameters; values always are.
        - G201
        - G202
        # Flags every conversion between integer types.
        - G115
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      locale: UK
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true

    # The import table of docs/architecture.md. A trailing $ means that package alone, without its back ends.
    depguard:
      rules:
        domain:
          list-mode: lax
          files: ["${base-path}/domain/**", "!$test"]
          deny: &ours [{pkg: linkledger, desc: see the import table in docs/architecture.md}]
        sqldb:
          list-mode: lax
          files: ["${base-path}/internal/sqldb/**", "!$test"]
          deny: *ours
        eventstore:
          list-mode: lax
          files: ["${base-path}/eventstore/**", "!$test"]
          allow: [linkledger/domain$, linkledger/eventstore$, linkledger/eventstore/internal, linkledger/internal/sqldb$]
          deny: *ours
        wire:
          list-mode: lax
          files: ["${base-path}/wire/**", "!$test"]
          allow: [linkledger/domain$]
          deny: *ours
        commands:
          list-mode: lax
          files: ["${base-path}/commands/**", "!$test"]
          allow: [linkledger/domain$, linkledger/eventstore$, linkledger/eventstore/erasure$, linkledger/wire$]
          deny: *ours
        audit:
          list-mode: lax
          files: ["${base-path}/audit/**", "!$test"]
          allow: [linkledger/audit$, linkledger/domain$, linkledger/eventstore$, linkledger/eventstore/erasure$, linkledger/internal/sqldb$]
          deny: *ours
        readmodels-and-projections:
          list-mode: lax
          # tablestest is a test suite, shared by the dashboard's back ends.
          files: ["${base-path}/readmodels/**", "${base-path}/projections/**", "!$test", "!**/tablestest/**"]
          allow: [linkledger/domain$, linkledger/eventstore$, linkledger/eventstore/sealing$, linkledger/readmodels/dashboard$, linkledger/readmodels/resolution$, linkledger/internal/sqldb$, linkledger/internal/redisconn$]
          deny: *ours
        clicks:
          list-mode: lax
          files: ["${base-path}/clicks/**", "!$test"]
          allow: [linkledger/domain$, linkledger/clicks$, linkledger/internal/redisconn$, linkledger/internal/sqldb$]
          deny: *ours
        clickhouse:
          list-mode: lax
          files: ["${base-path}/clickhouse/**", "!$test"]
          allow: [linkledger/domain$, linkledger/eventstore$, linkledger/clicks$]
          deny: *ours
        queries:
          list-mode: lax
          files: ["${base-path}/queries/**", "!$test"]
          allow: [linkledger/audit$, linkledger/clicks$, linkledger/domain$, linkledger/eventstore$, linkledger/eventstore/erasure$, linkledger/readmodels/dashboard$, linkledger/readmodels/shortdomains$]
          deny: *ours
        handlers:
          list-mode: lax
          files: ["${base-path}/handlers/**", "!$test", "!**/handlers/redirect/**", "!**/handlers/problem/**"]
          # audit and clicks are here for the values that queries return.
          allow:
            - linkledger/audit$
            - linkledger/clicks$
            - linkledger/commands$
            - linkledger/domain$
            - linkledger/handlers
            - linkledger/queries$
            - linkledger/wire$
          deny: *ours
        visits:
          list-mode: lax
          files: ["${base-path}/handlers/redirect/**", "!$test"]
          allow: [linkledger/clicks$, linkledger/domain$, linkledger/handlers, linkledger/readmodels/resolution$, linkledger/readmodels/shortdomains$]
          deny: *ours
        problem:
          list-mode: lax
          files: ["${base-path}/handlers/problem/**", "!$test"]
          # It gives every package's errors their status.
          allow:
            - linkledger/audit$
            - linkledger/clicks$
            - linkledger/commands$
            - linkledger/domain$
            - linkledger/eventstore$
            - linkledger/readmodels/dashboard$
            - linkledger/readmodels/resolution$
            - linkledger/wire$
          deny: *ours
        wiring-and-test-support:
          list-mode: lax
          files: ["${base-path}/internal/**", "!$test", "!**/internal/cli/**", "!**/internal/demo/**", "!**/internal/testing/**"]
          deny:
            - {pkg: linkledger/internal/app, desc: only the command line and the demo may import the wiring}
            - {pkg: linkledger/internal/testing, desc: test support is never in the binary}
