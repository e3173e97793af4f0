# shellcheck shell=bash
# Sourced by each recipe's `prepare`, from the recipe's folder.
set -euo pipefail

# File order and character classes must not depend on the user's locale.
export LC_ALL=C

tools=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../tools")

install_packages() {
  "$tools/install-packages" "$@"
}

# fetch_source PACKAGE: puts the upstream source in source/, unless it is there.
fetch_source() {
  [[ -d source ]] || "$tools/debian-source" "$1" source
}

# unpack_packages PACKAGE... DIR: inputs are unpacked rather than installed, because a package may
# conflict with an installed one and slim images drop /usr/share/doc.
unpack_packages() {
  "$tools/debian-source" --binary "$@"
}

# make_folder DIR COMMAND...: unless DIR exists, runs `COMMAND... OUTPUT SCRATCH` with two empty
# folders and renames OUTPUT to DIR, so an interrupted run leaves no partial DIR.
make_folder() (
  destination=$1
  shift
  [[ -d $destination ]] && exit
  mkdir -p data
  staging=$(mktemp -d data/staging.XXXXXX)
  trap 'rm -rf "$staging"' EXIT
  mkdir "$staging/output" "$staging/scratch"
  "$@" "$staging/output" "$staging/scratch"
  mv --no-target-directory "$staging/output" "$destination"
)
