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
      - name: Install tinsel
        run: cargo install --locked --git "${TINSEL_GIT:?set the repository variable TINSEL_GIT}" tinsel
      - name: Check the examples of every day
        run: cargo test
