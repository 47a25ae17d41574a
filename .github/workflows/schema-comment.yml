# Keeps one comment on each pull request up to date with the report of schema.yml.
#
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
      - name: Post or update the comment
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          RUN: ${{ github.event.workflow_run.id }}
          HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
          SHA: ${{ github.event.workflow_run.head_sha }}
        run: |
          # GitHub, not the report, says which pull request this is. One that has moved on gets a later run.
          pull=$(gh api --method GET "repos/$GH_REPO/pulls" -f state=open -f head="$HEAD" \
            --jq 'map(select(.head.sha == env.SHA))[0].number // empty')
          [ -n "$pull" ] || exit 0
          comment=$(gh api --paginate "repos/$GH_REPO/issues/$pull/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- cratewright:"))) | .id' |
            sed -n 1p)

          if ! gh run download "$RUN" --name schema-report; then
            printf '%s\n' '<!-- cratewright: none -->' 'The schema report could not be made; see the Schema check.' > report.md
          fi
          if [ -n "$comment" ]; then
            gh api --silent --method PATCH "repos/$GH_REPO/issues/comments/$comment" -F body=@report.md
          elif [ "$(head -n 1 report.md)" = '<!-- cratewright: changes -->' ]; then
            gh api --silent "repos/$GH_REPO/issues/$pull/comments" -F body=@report.md
          fi
