version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - funlen
    - gocritic
    - gocyclo
    - lll
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - unconvert
    - unparam
  settings:
    errcheck:
      # Closing what was only read, and removing leftovers, cannot lose anything.
      exclude-functions:
        - (*database/sql.Rows).Close
        - (*database/sql.Conn).Close
        - (*database/sql.DB).Close
        - (io.ReadCloser).Close
        - (*os.File).Close
        - (*github.com/prarchive/prarchive/store.Reader).Close
        - (*github.com/prarchive/prarchive/store/db.Conn).Close
        - os.Remove
        - os.RemoveAll
    funlen:
      lines: 70
      statements: 45
    lll:
      line-length: 120
      tab-width: 4
    gocyclo:
      min-complexity: 22
    depguard:
      # Imports run one way: cmd -> scrape -> store -> migrations.
      rules:
        sql-only-in-store:
          files: ["!**/store/**"]
          deny:
            - { pkg: database/sql, desc: only the store has SQL }
            - { pkg: modernc.org/sqlite, desc: only the store has SQL }
            - { pkg: github.com/prarchive/prarchive/migrations, desc: only the store has SQL }
        store:
          files: ["**/store/**", "!**/store/storetest/**", "!$test"]
          deny:
            - { pkg: net/http, desc: the store has no HTTP }
            - { pkg: github.com/prarchive/prarchive/scrape, desc: imports run one way }
            - { pkg: github.com/prarchive/prarchive/cmd, desc: imports run one way }
        scrape:
          files: ["**/scrape/**"]
          deny:
            - { pkg: github.com/prarchive/prarchive/cmd, desc: imports run one way }
        sources:
          files:
            - "**/scrape/graphql/**"
            - "**/scrape/rest/**"
            - "**/scrape/crawl/**"
            - "**/scrape/page/**"
            - "**/scrape/checks/**"
            - "**/scrape/download/**"
            - "**/scrape/git/**"
            - "**/scrape/transport/**"
            - "**/scrape/importer/*/**"
            - "!$test"
          deny:
            - { pkg: "github.com/prarchive/prarchive/store$", desc: a source gives snapshots and knows no archive }
        pure:
          files: ["**/store/derive/**", "**/store/merge/**", "!$test"]
          deny:
            - { pkg: github.com/prarchive/prarchive/store/db, desc: these rules read no database }
        one-transport:
          files: ["!**/scrape/transport/**"]
          deny:
            - { pkg: github.com/google/go-github, desc: requests go through scrape/transport }
        no-unsafe:
          deny:
            - { pkg: unsafe, desc: use a library through its public interface }
            - { pkg: modernc.org/libc, desc: use the driver through database/sql }
        leaves:
          files: ["**/store/model/**", "**/migrations/**", "!$test"]
          list-mode: strict
          allow: [$gostd]
  exclusions:
    rules:
      - path: _test\.go
        linters: [funlen]
      # The JSON library has this option, and staticcheck's list of options is older.
      - text: "SA5008: .* unknown `embed` tag option"
        linters: [staticcheck]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
