# Written by `cratewright workflows`, which replaces it. Remove this line to keep edits of your own.
#
# Proposes each package's latest release in a pull request of its own, whose description is the report.
# The repository must allow GitHub Actions to create pull requests. GitHub starts no workflow for one that was opened
# with its own token, so put another token in the secret UPGRADE_TOKEN to have the checks run.
name: Schema upgrade

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: schema-upgrade

defaults:
  run:
    shell: bash
    working-directory: "."

jobs:
  list:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    outputs:
      packages: ${{ steps.list.outputs.packages }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/cratewright
      - name: List the packages
        id: list
        run: |
          packages=$(cratewright workflows --list-packages --manifest schema/cratewright.toml)
          echo "packages=$packages" >> "$GITHUB_OUTPUT"

  propose:
    needs: list
    if: needs.list.outputs.packages != '[]'
    strategy:
      # A package that fails does not stop the others.
      fail-fast: false
      matrix:
        package: ${{ fromJSON(needs.list.outputs.packages) }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write
      pull-requests: write
    env:
      PACKAGE: ${{ matrix.package }}
    steps:
      - uses: actions/checkout@v5
        with:
          # `update` runs provider plugins and build scripts, which must not find a token in the checkout.
          persist-credentials: false
      - uses: ./.github/actions/cratewright
      - name: Move the pin
        run: |
          cratewright update --manifest schema/cratewright.toml --used-by examples --fix --format markdown -- "$PACKAGE" |
            tee "$RUNNER_TEMP/report.md" >> "$GITHUB_STEP_SUMMARY"
          # A Cargo.lock names the versions of the generated crates that it has.
          while IFS= read -rd '' lock; do
            (cd "$(dirname "$lock")" && cargo update --workspace) || echo "::warning::$lock could not be updated."
          done < <(git grep -lzE '^name = "cratewright-(pulumi|terraform)"' -- ':/*Cargo.lock')
      - name: Open or refresh the pull request
        env:
          TOKEN: ${{ secrets.UPGRADE_TOKEN || github.token }}
        run: |
          # Calls this repository's API. The reason for a refusal goes to the log.
          api() {
            local answer
            answer=$(curl --silent --show-error --fail-with-body --header "Authorization: Bearer $TOKEN" \
              "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1" "${@:2}") || { echo "$answer" >&2; return 1; }
            echo "$answer"
          }
          remote() {
            git -c credential.helper= \
              -c "credential.helper=!f() { echo username=x-access-token; echo password=\$TOKEN; }; f" "$@"
          }
          branch="cratewright/upgrade-${PACKAGE//[^A-Za-z0-9_-]/-}"
          bot='41898282+github-actions[bot]@users.noreply.github.com'

          git add --all
          if git diff --cached --quiet; then exit 0; fi
          git -c user.name='github-actions[bot]' -c user.email="$bot" commit --quiet --message "Upgrade $PACKAGE"

          pull=$(api pulls --get --data state=open --data-urlencode "head=$GITHUB_REPOSITORY_OWNER:$branch" |
            jq '.[0].number // empty')
          old=$(remote ls-remote origin "refs/heads/$branch" | cut -f 1)
          [ -z "$old" ] || remote fetch --quiet --depth=1 origin "$old"
          if [ -n "$pull" ] && [ "$(git log -1 --format='%ae %ce' "$old")" != "$bot $bot" ]; then
            echo "Pull request $pull has someone's own commits, so it is left as it is."
            exit 0
          fi

          # The lease keeps a commit that someone has pushed since.
          push() { remote push --force-with-lease="$branch:$1" origin "$2:refs/heads/$branch"; }
          if [ -n "$old" ] && git diff --quiet "$old" HEAD; then
            echo "The branch is up to date."
          elif ! push "$old" HEAD; then
            # The default token may not move a branch past a change to the workflows, but it may start one after it.
            if [ -z "$old" ] || git diff --quiet "$old" HEAD -- :/.github/workflows; then exit 1; fi
            push "$old" ''
            [ -z "$pull" ] || api "pulls/$pull" --request PATCH --json '{"state": "closed"}' > /dev/null
            push '' HEAD
            replaces=${pull:+$'\n'"Replaces #$pull, whose branch could not follow a change to the workflows."}
            pull=
          fi

          jq --raw-input --slurp --arg last "${replaces:-}" '{body: (.[:65400] + $last)}' \
            "$RUNNER_TEMP/report.md" > "$RUNNER_TEMP/pull.json"
          if [ -n "$pull" ]; then
            api "pulls/$pull" --request PATCH --json "@$RUNNER_TEMP/pull.json" | jq --raw-output .html_url
          else
            jq --arg head "$branch" '. + {title: "Upgrade \(env.PACKAGE)", head: $head, base: env.GITHUB_REF_NAME}' \
              "$RUNNER_TEMP/pull.json" | api pulls --json @- | jq --raw-output .html_url
          fi
