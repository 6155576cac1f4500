name: Publish the course

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install whatfits
        env:
          WHATFITS_SOURCE: ${{ vars.WHATFITS_SOURCE }}
        run: |
          source="${WHATFITS_SOURCE:-$(find . -maxdepth 1 -name 'whatfits-*.whl' | sort -V | tail -n 1)}"
          if [ -z "$source" ]; then
            echo "::error::Commit the whatfits wheel, or set the variable WHATFITS_SOURCE. See README.md."
            exit 1
          fi
          if [ -f "$source" ]; then
            pip install "${source}[model]"
          else
            pip install "whatfits[model] @ $source"
          fi
      - name: Check and build
        env:
          WHATFITS_MODEL: ${{ vars.WHATFITS_MODEL }}
        run: |
          whatfits check .
          whatfits build . --out public ${WHATFITS_MODEL:+--model "$WHATFITS_MODEL"}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public
      - id: deploy
        uses: actions/deploy-pages@v5
