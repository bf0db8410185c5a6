version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    thelper:
      tb:
        name: false
        first: false
        begin: false
    # Imports run one way: doors, root, then stages, sinks and internal, then
    # formats, then pipeline.
    depguard:
      rules:
        pipeline:
          files: ["**/pipeline/*.go", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/pith/pith
              desc: pipeline imports nothing of pith's
        formats:
          files: ["**/formats/**", "!**/formats/formattest/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/pith/pith/formats
            - github.com/pith/pith/internal/ci
            - github.com/pith/pith/internal/jsonscan
            - github.com/pith/pith/internal/lazy
            - github.com/pith/pith/internal/pattern
            - github.com/pith/pith/internal/secrets
            - github.com/pith/pith/internal/words
            - github.com/pith/pith/pipeline
          deny:
            - pkg: github.com/pith/pith
              desc: formats import only formats, pipeline and the internal helpers for text
        middle:
          # Package conform runs whole reductions, for formattest and the command line.
          # Package usage is a part of the doors that the command line and the MCP server share.
          files: ["**/stages/**", "**/sinks/**", "**/internal/**", "!**/internal/conform/**", "!**/internal/usage/**", "!**/formats/**", "!**/cli/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/pith/pith/formats
            - github.com/pith/pith/internal
            - github.com/pith/pith/pipeline
            - github.com/pith/pith/sinks
            - github.com/pith/pith/stages
          deny:
            - pkg: github.com/pith/pith
              desc: stages, sinks and internal import neither the root nor a door
        doors:
          files: ["$all", "!**/cli/**", "!**/sim/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/pith/pith/cli
              desc: only the command line imports a door
            - pkg: github.com/pith/pith/server
              desc: only the command line imports a door
            - pkg: github.com/pith/pith/mcp
              desc: only the command line imports a door

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/pith/pith]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
