# Publishes study.md to GitHub Pages on every push. Save this file as .github/workflows/pages.yml, and in the
# repository's settings, under Pages, set Source to "GitHub Actions".
name: Publish the study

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
    env:
      SPARSEDASH_CACHE_DIR: ${{ github.workspace }}/.sparsedash-cache
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      # requirements.txt names sparsedash, by its wheel or its repository, and whatever your own code imports.
      - run: python -m pip install -r requirements.txt
      - uses: actions/cache/restore@v4
        with:
          path: ${{ env.SPARSEDASH_CACHE_DIR }}
          key: sparsedash-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: sparsedash-
      - run: sparsedash publish study.md -o site
        # Short of a job's six hours, which leaves time to save the cache. Run the job again, and it resumes.
        timeout-minutes: 340
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: ${{ env.SPARSEDASH_CACHE_DIR }}
          key: sparsedash-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  deploy:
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
