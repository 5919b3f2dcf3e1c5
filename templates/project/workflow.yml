name: {{name}}

on: [push, pull_request]

{{defaults}}jobs:
  examples:
    runs-on: ubuntu-latest
    env:
      # The git URL that you install tinsel from: write it here, or set it as a repository variable.
      TINSEL_GIT: {{source}}
    steps:
      - uses: actions/checkout@v6
      - name: Find the latest commit of tinsel
        id: tinsel
        run: |
          head=$(git ls-remote --exit-code "${TINSEL_GIT:?set the repository variable TINSEL_GIT}" HEAD)
          echo "commit=${head%%[[:space:]]*}" >> "$GITHUB_OUTPUT"
      - uses: actions/cache/restore@v5
        id: cache
        with:
          path: ~/.cargo/bin/tinsel*
          key: tinsel-${{ runner.os }}-${{ runner.arch }}-${{ steps.tinsel.outputs.commit }}
      - name: Install tinsel
        if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$TINSEL_GIT" --rev ${{ steps.tinsel.outputs.commit }} tinsel
      # Save now, so that a failing example does not discard the build.
      - uses: actions/cache/save@v5
        if: steps.cache.outputs.cache-hit != 'true'
        with:
          path: ~/.cargo/bin/tinsel*
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Check the examples of every day
        run: cargo test
