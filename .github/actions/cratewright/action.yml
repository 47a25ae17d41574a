name: Set up cratewright
description: Puts the `cratewright` command on PATH, and keeps it and the downloaded schemas between runs

runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/cratewright
          ~/.cargo/registry
          ${{ runner.temp }}/cratewright-target
        key: cratewright-${{ runner.os }}-${{ hashFiles('Cargo.lock', '**/cratewright.lock') }}
        restore-keys: cratewright-${{ runner.os }}-
    # In another repository, replace `--path .` with the `--git` and `--tag` of the release in cratewright.lock.
    - run: cargo install --locked --debug --target-dir "$RUNNER_TEMP/cratewright-target" --path . cratewright
      shell: bash
