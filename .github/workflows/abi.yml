name: abi
on: pull_request
permissions:
  contents: read
jobs:
  examples:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo xtask abi-diff
      - uses: ./
        with:
          arguments: tide gauge
