#
# Keeps one comment on each pull request up to date with the report of schema.yml.
# This has a token that can write, for forks too, so it checks nothing out and treats the report as text only.
name: Schema comment

on:
  workflow_run:
    workflows: [Schema]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

concurrency:
  group: schema-comment-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/download-artifact@v4
        continue-on-error: true
        with:
          name: schema-report
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
          path: artifact
      - name: Post or update the comment
        shell: bash
        env:
          TOKEN: ${{ github.token }}
          HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
          SHA: ${{ github.event.workflow_run.head_sha }}
        run: |
          @API@

          # GitHub, not the report, says which pull request this is. One that has moved on gets a later run.
          pull=$(api pulls --get --data state=open --data-urlencode "head=$HEAD" |
            jq 'map(select(.head.sha == env.SHA))[0].number // empty')
          [ -n "$pull" ] || exit 0

          mark='<!-- cratewright:'
          for ((page = 1; ; page++)); do
            comments=$(api "issues/$pull/comments?per_page=100&page=$page")
            comment=$(jq --arg mark "$mark" <<< "$comments" \
              'map(select(.user.login == "github-actions[bot]" and (.body | startswith($mark))))[0].id // empty')
            if [ -n "$comment" ] || [ "$(jq length <<< "$comments")" -lt 100 ]; then break; fi
          done

          report=$(cat artifact/report.md) || true
          if [[ $report != "$mark"* ]]; then
            report="$mark none -->"$'\n''The schema report could not be made; see the Schema check.'
          fi
          jq --raw-input --slurp '{body: .[:65536]}' <<< "$report" > comment.json
          if [ -n "$comment" ]; then
            api "issues/comments/$comment" --request PATCH --json @comment.json > /dev/null
          elif [[ $report == "$mark changes -->"* ]]; then
            api "issues/$pull/comments" --json @comment.json > /dev/null
          fi
