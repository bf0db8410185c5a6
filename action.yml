name: pith
description: Run tests or a build, and report every failure and what changed since the last run
branding:
  icon: filter
  color: green

inputs:
  run:
    description: The command, run with bash
    required: true
  working-directory:
    description: Where to run it
    default: .
  key:
    description: The history's name; by default made from the repository, the directory and the command
  budget:
    description: The most bytes in the report; by default the repository's setting, or 4096
  format:
    description: Read the output as this format; by default it is detected
  keep:
    description: Also keep lines that match these regular expressions, one on each line
  warnings:
    description: Compare warnings with the last run too
    default: "false"
  full:
    description: Give the whole report even when nothing changed
    default: "false"
  timeout:
    description: Stop the command after this long, such as 20m, with status 124
  tee:
    description: Stream the raw output to the log, in a folded group
    default: "true"
  summary:
    description: Append the report to the job summary
    default: "true"
  annotations:
    description: Mark the failing files and lines
    default: "true"
  html:
    description: Upload the report as a page, which GitHub does not mask, and link it from the summary
    default: "false"
  store:
    description: A directory or s3://bucket/prefix to keep histories in; by default a directory of the job's
  share-originals:
    description: Also upload the whole output, which is not masked, if the store is a bucket
    default: "false"
  base:
    description: The branch that a branch's first run is compared with, if the store is a bucket
    default: ${{ github.base_ref || github.event.repository.default_branch }}
  cache:
    description: Keep the history in the Actions cache, unless the store is a bucket
    default: "true"
  cache-key:
    description: The start of the cache's key; jobs that are to share a history give the same one
    default: pith-${{ github.job }}-${{ strategy.job-index }}
  cache-originals:
    description: Also cache the whole output, which is not masked
    default: "false"
  fail:
    description: Fail the step when the command fails
    default: "true"
  version:
    description: A release such as v1.0.0, or latest, to build if no pith is on the PATH; by default the Action's own
  build-from:
    description: The folder in the workspace of your own main package, which is built and used as pith

outputs:
  exit-code:
    description: The command's exit status
    value: ${{ steps.run.outputs.exit-code }}
  result:
    description: pass, fail, or error if pith itself could not run
    value: ${{ steps.run.outputs.result || 'error' }}
  new:
    description: The number of failures and errors that the last run did not have
    value: ${{ steps.run.outputs.new }}
  fixed:
    description: The number of the last run's failures and errors that are gone
    value: ${{ steps.run.outputs.fixed }}
  failing:
    description: The number of failed tests or, if a command failed with none, of its errors
    value: ${{ steps.run.outputs.failing }}
  new-warnings:
    description: The number of new kinds of warning, if they are compared
    value: ${{ steps.run.outputs.new-warnings }}
  report:
    description: The path of the report, a text file
    value: ${{ steps.run.outputs.report }}
  json:
    description: The path of the report as JSON
    value: ${{ steps.run.outputs.json }}
  html:
    description: The path of the page, if html is true
    value: ${{ steps.run.outputs.html }}
  html-url:
    description: The address of the uploaded page
    value: ${{ steps.page.outputs.artifact-url }}
  store:
    description: The store, for `pith expand -store` in a later step
    value: ${{ steps.run.outputs.store }}

# Inputs reach scripts only through variables, so that none is read as code. Each
# PITH_INPUT_* becomes the flag of its name. MSYS2_ENV_CONV_EXCL keeps bash on
# Windows from taking their values for paths.
runs:
  using: composite
  steps:
    - id: find
      shell: bash
      env:
        BUILD_FROM: ${{ inputs.build-from }}
      run: |
        if [[ -z $BUILD_FROM ]] && command -v pith >/dev/null; then echo "pith=found" >>"$GITHUB_OUTPUT"; fi
        if command -v go >/dev/null; then echo "go=found" >>"$GITHUB_OUTPUT"; fi

    # Only where there is no Go, since it replaces the job's.
    - if: steps.find.outputs.pith != 'found' && steps.find.outputs.go != 'found'
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: "false"

    - if: inputs.build-from != ''
      shell: bash
      env:
        BUILD_FROM: ${{ inputs.build-from }}
      run: |
        cd "$GITHUB_WORKSPACE"
        cd -- "$BUILD_FROM"
        export GOOS='' GOARCH='' GOTOOLCHAIN=auto
        go build -buildmode=exe -buildvcs=false -o "$RUNNER_TEMP/pith/own/pith$(go env GOEXE)" .
        echo "$RUNNER_TEMP/pith/own" >>"$GITHUB_PATH"

    - if: steps.find.outputs.pith != 'found' && inputs.build-from == ''
      shell: bash
      env:
        VERSION: ${{ inputs.version }}
      run: |
        package=./cli/pith
        if [[ -n $VERSION ]]; then package=github.com/pith/pith/cli/pith@$VERSION; fi
        cd "$GITHUB_ACTION_PATH"
        GOBIN=$RUNNER_TEMP/pith/bin GOOS='' GOARCH='' GOFLAGS=-buildvcs=false GOWORK=off GOTOOLCHAIN=auto CGO_ENABLED=0 go install "$package"
        echo "$RUNNER_TEMP/pith/bin" >>"$GITHUB_PATH"

    - id: cache
      if: inputs.cache == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MSYS2_ENV_CONV_EXCL: PITH_INPUT_
        PITH_INPUT_RUN: ${{ inputs.run }}
        PITH_INPUT_KEY: ${{ inputs.key }}
        PITH_INPUT_STORE: ${{ inputs.store }}
        PITH_INPUT_CACHE_KEY: ${{ inputs.cache-key }}
        PITH_INPUT_CACHE_ORIGINALS: ${{ inputs.cache-originals }}
      run: pith action prepare

    # There is no path if the store is a bucket.
    - if: steps.cache.outputs.path != ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.cache.outputs.path }}
        key: ${{ steps.cache.outputs.key }}
        restore-keys: ${{ steps.cache.outputs.prefix }}

    # With exec, the signal that cancels a job reaches pith.
    - id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MSYS2_ENV_CONV_EXCL: PITH_INPUT_
        PITH_INPUT_RUN: ${{ inputs.run }}
        PITH_INPUT_KEY: ${{ inputs.key }}
        PITH_INPUT_STORE: ${{ inputs.store }}
        PITH_INPUT_SHARE_ORIGINALS: ${{ inputs.share-originals }}
        PITH_INPUT_BASE: ${{ inputs.base }}
        PITH_INPUT_BUDGET: ${{ inputs.budget }}
        PITH_INPUT_FORMAT: ${{ inputs.format }}
        PITH_INPUT_KEEP: ${{ inputs.keep }}
        PITH_INPUT_WARNINGS: ${{ inputs.warnings }}
        PITH_INPUT_FULL: ${{ inputs.full }}
        PITH_INPUT_TIMEOUT: ${{ inputs.timeout }}
        PITH_INPUT_TEE: ${{ inputs.tee }}
        PITH_INPUT_SUMMARY: ${{ inputs.summary }}
        PITH_INPUT_ANNOTATIONS: ${{ inputs.annotations }}
        PITH_INPUT_HTML: ${{ inputs.html }}
        PITH_INPUT_FAIL: ${{ inputs.fail }}
      run: exec pith action run

    - if: always() && steps.cache.outputs.path != '' && steps.run.outputs.exit-code != ''
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.cache.outputs.path }}
        key: ${{ steps.cache.outputs.key }}

    # A full artifact quota must not fail tests that passed.
    - id: page
      if: always() && steps.run.outputs.html != ''
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        path: ${{ steps.run.outputs.html }}
        archive: "false"

    - if: always() && inputs.summary == 'true' && steps.page.outputs.artifact-url != ''
      shell: bash
      env:
        URL: ${{ steps.page.outputs.artifact-url }}
      run: echo "[Open this report as a page]($URL), where each reference unfolds to its lines." >>"$GITHUB_STEP_SUMMARY"
