# Builds the course and the manual on every push to main, and publishes them on GitHub Pages.
# Anyone can read a public repository, so a build there stops if the course withholds anything.
#
# To keep the sources private, publish the built site to a second, public repository:
# 1. Make this repository private, and create the second one with a README.
# 2. Run `ssh-keygen -t ed25519 -N "" -f site-key` outside this directory.
# 3. There, add site-key.pub under Settings > Deploy keys, with write access.
# 4. Here, under Settings > Secrets and variables > Actions, add the secret SITE_DEPLOY_KEY (the
#    content of site-key) and the variable SITE_REPOSITORY (OWNER/NAME of the second repository).
# 5. Run this workflow. There, set Settings > Pages to deploy from the branch gh-pages.
#
# Without SITE_REPOSITORY, this repository serves the site: set Pages > Source to "GitHub Actions".
name: Publish

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

# One deployment at a time, and none is cut short.
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    env:
      LECTUREPAGES_CACHE: .lecturepages_cache
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
          cache: pip
      # Everything in this cache is named by what it was made from, so an older one is safe.
      - name: Keep the browser's Python between builds
        uses: actions/cache@v6
        with:
          path: ${{ env.LECTUREPAGES_CACHE }}
          key: lecturepages-${{ hashFiles('site_src/packages.lock', 'templates/deno.lock', 'templates/tools/**', 'lecturepages/runtime/**') }}
          restore-keys: lecturepages-
      - name: Install
        run: python -m pip install .
      - name: Build
        env:
          IS_PRIVATE: ${{ github.event.repository.private }}
        run: |
          if [ "$IS_PRIVATE" = true ]; then
            lecturepages build --strict
          else
            lecturepages build --strict --public-source
          fi
      - name: Build the manual
        run: lecturepages build --strict --source docs --out dist/manual
      - name: Check out the site's repository
        if: vars.SITE_REPOSITORY != ''
        uses: actions/checkout@v7
        with:
          repository: ${{ vars.SITE_REPOSITORY }}
          ssh-key: ${{ secrets.SITE_DEPLOY_KEY }}
          path: .site
      # The commit has no parent, so a page that was withdrawn is not in the branch's history.
      - name: Push the built site
        if: vars.SITE_REPOSITORY != ''
        working-directory: dist
        run: |
          export GIT_DIR=../.site/.git GIT_WORK_TREE=.
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git read-tree --empty
          git add --all
          commit=$(git commit-tree -m "Publish the site" "$(git write-tree)")
          git push --force origin "$commit:refs/heads/gh-pages"
      - if: vars.SITE_REPOSITORY == ''
        uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    if: vars.SITE_REPOSITORY == ''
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
        uses: actions/deploy-pages@v5
