# Written by `cratewright workflows`, which replaces it. Remove this line to keep edits of your own.
name: Set up cratewright
description: Puts `cratewright` and the tools that the manifest needs on PATH, and keeps builds and schemas between runs

runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/cratewright
          ~/.cargo/git
          ~/.cargo/registry
          ${{ runner.temp }}/cratewright-target
        key: cratewright-${{ runner.os }}-${{ github.job }}-${{ hashFiles('**/Cargo.lock', '**/cratewright.lock', '.github/actions/cratewright/*') }}
        restore-keys: |
          cratewright-${{ runner.os }}-${{ github.job }}-
          cratewright-${{ runner.os }}-
    - name: Find the tools that the manifest needs
      id: needs
      shell: bash
      working-directory: "."
      run: |
        # The report on a pull request also reads the manifest of its base.
        read -ra commits <<< "$(git rev-list --max-count=1 --parents HEAD)"
        for kind in terraform module plugin; do
          if git grep --quiet --extended-regexp "source *= *[\"']$kind:" "${commits[@]}" -- schema/cratewright.toml; then
            echo "$kind=yes" >> "$GITHUB_OUTPUT"
          fi
        done
    - if: steps.needs.outputs.terraform || steps.needs.outputs.module
      uses: opentofu/setup-opentofu@v1
      with:
        # The wrapper adds lines of its own to what `tofu` prints.
        tofu_wrapper: false
    - if: steps.needs.outputs.plugin
      uses: pulumi/actions@v6
    - name: Install the command
      shell: bash
      working-directory: "."
      run: |
        export CARGO_TARGET_DIR="$RUNNER_TEMP/cratewright-target"
        echo "CARGO_TARGET_DIR=$CARGO_TARGET_DIR" >> "$GITHUB_ENV"
        root="$HOME/.cache/cratewright/command"
        cargo install --locked --debug --root "$root" --path . cratewright
        echo "$root/bin" >> "$GITHUB_PATH"
