#
# Checks that the generated crates match the pinned schemas, and reports what a pull request does to them.
# This runs the pull request's code, so its token can only read. schema-comment.yml posts the report.
name: Schema

on:
  pull_request:
  merge_group:
  push:
    branches: [main, master]

permissions:
  contents: read

concurrency:
  group: schema-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash
    working-directory: @FOLDER@

jobs:
  schema:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          # A pull request is checked out as a merge, whose first parent is the base.
          fetch-depth: 2
          persist-credentials: false
      - uses: ./.github/actions/cratewright
      - name: Report the schema changes
        if: github.event_name == 'pull_request'
        run: |
          cratewright diff --base HEAD^1@MANIFEST_FLAG@@GATE@ --format markdown |
            tee "$RUNNER_TEMP/report.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        # A report that fails the check is the one that most needs to be read.
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with:
          name: schema-report
          path: ${{ runner.temp }}/report.md
          retention-days: 1
      - name: Check the generated crates
        run: cratewright codegen --check@MANIFEST_FLAG@
