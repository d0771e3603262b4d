# To publish, set Settings > Pages > Source to "GitHub Actions".
name: Book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    name: Check on Python ${{ matrix.python }}
    runs-on: ubuntu-latest
    # .ci/run installs TeX and Chromium from Debian. Ubuntu has Chromium only as a snap.
    container: python:${{ matrix.python }}-bookworm
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    env:
      BOOK_REPOSITORY: ${{ github.repository }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: .ci/run
      - uses: actions/upload-pages-artifact@v5
        if: matrix.python == '3.13'
        with:
          path: _build/html

  publish:
    name: Publish to Pages
    needs: check
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
