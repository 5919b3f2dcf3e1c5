name: Check

on: [push, pull_request]

permissions:
  contents: read

jobs:
  readme:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - name: Run day 2
        run: cargo run -- --day 2
      - name: Run the tests
        run: cargo test

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo clippy --locked --no-default-features --lib --bin tinsel-days -- -D warnings

  oldest-rust:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # Keep this equal to rust-version in Cargo.toml.
      RUSTUP_TOOLCHAIN: "1.91"
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: cargo test --locked

  advisories:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - run: cargo install --locked cargo-audit
      - run: cargo audit
