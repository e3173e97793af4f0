# Copy this to .github/workflows/pgo.yml in a project that has pgo.toml and profiles/.
name: PGO

on:
  pull_request:
  release:
    types: [published]

permissions:
  contents: read

# Fill these in. Repository variables will not do: a pull request from a fork cannot read them.
env:
  PGOKIT_REPOSITORY: ''
  PGOKIT_REVISION: ''

# Naming the shell turns on pipefail. Without it, notes that could not be read would be overwritten.
defaults:
  run:
    shell: bash

jobs:
  measure:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install git
        run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git

      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Install pgokit
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          git clone "${PGOKIT_REPOSITORY:?set it at the top of this workflow}" /opt/pgokit
          git -C /opt/pgokit checkout "${PGOKIT_REVISION:?set it at the top of this workflow}"
          /opt/pgokit/tools/build
          cmake --install /opt/pgokit/build

      - name: Check that the profile is fresh
        run: pgo check

      - name: Compare the builds, and gate
        run: |
          mkdir pgo-report
          pgo bench --budget 5m --gate --output pgo-report/speed.md

      # A report that says "hold" is the one that you most need to read.
      - name: Write the other reports
        id: reports
        if: ${{ !cancelled() && hashFiles('pgo-report/speed.md') != '' }}
        run: |
          for extension in html svg json; do
            pgo report --output "pgo-report/speed.$extension"
          done
          cat pgo-report/speed.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.reports.outcome == 'success' }}
        with:
          name: pgo-report
          path: pgo-report

  # Only this job may write, and it runs none of the project's code.
  attach:
    if: github.event_name == 'release'
    needs: measure
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: pgo-report

      - name: Attach the reports to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.event.release.tag_name }}
          IMMUTABLE: ${{ github.event.release.immutable }}
        run: |
          # Once published, an immutable release takes changes to its notes, but no files.
          if [ "$IMMUTABLE" != true ]; then
            gh release upload "$TAG" speed.html speed.svg speed.json --clobber
          fi
          # A second attempt replaces the report of the first.
          marker='<!-- pgokit report -->'
          gh release view "$TAG" --json body --jq .body | sed "/^$marker/,\$d" > notes.md
          printf '\n%s\n\n' "$marker" | cat - speed.md >> notes.md
          gh release edit "$TAG" --notes-file notes.md
