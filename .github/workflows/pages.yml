# Publishes the course on GitHub Pages. In the repository's settings, choose Pages, then Source:
# GitHub Actions. To publish a pack, commit it and set the repository variable COURSE to its folder.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git make
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: make web COURSE="$COURSE"
        env:
          COURSE: ${{ vars.COURSE }}
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/web

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
