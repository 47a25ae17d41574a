# Moves every pin to its latest release, and proposes that in one pull request whose description is the report.
#
# The repository must allow GitHub Actions to create pull requests. GitHub starts no workflow for one that was opened
# with its own token, so put another token in the secret UPGRADE_TOKEN to have the checks run.
name: Schema upgrade

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: schema-upgrade

jobs:
  propose:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          # `update` may run provider plugins, which must not find a token in the checkout.
          persist-credentials: false
      - uses: ./.github/actions/cratewright
      - name: Move the pins
        run: |
          cratewright update --format markdown > "$RUNNER_TEMP/report.md"
          cat "$RUNNER_TEMP/report.md" >> "$GITHUB_STEP_SUMMARY"
          # Cargo.lock names the generated crates' versions.
          if [ -f Cargo.lock ]; then cargo update --workspace; fi
      - name: Open or update the pull request
        shell: bash
        env:
          GH_TOKEN: ${{ secrets.UPGRADE_TOKEN || github.token }}
          BRANCH: cratewright/upgrade
          TITLE: Upgrade the provider schemas
        run: |
          git add --all
          git diff --cached --quiet && exit 0
          gh auth setup-git
          pull=$(gh pr list --head "$BRANCH" --json number,isCrossRepository \
            --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          bot='41898282+github-actions[bot]@users.noreply.github.com'
          [ -z "$pull" ] || git fetch origin "$BRANCH"
          if [ -n "$pull" ] && [ "$(git log -1 --format=%ae FETCH_HEAD)" != "$bot" ]; then
            echo "Pull request $pull has someone's own commits, so it is left as it is."
            exit 0
          fi

          git -c user.name='github-actions[bot]' -c user.email="$bot" commit --message "$TITLE"
          git push --force origin "HEAD:refs/heads/$BRANCH"
          if [ -n "$pull" ]; then
            gh pr edit "$pull" --body-file "$RUNNER_TEMP/report.md"
          else
            gh pr create --head "$BRANCH" --title "$TITLE" --body-file "$RUNNER_TEMP/report.md"
          fi
