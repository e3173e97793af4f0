# shellcheck shell=bash
# Markdown inputs, for use with recipe.sh.

# Prints every Markdown file under $1. The Rust book's nostarch folder repeats its chapters.
concatenate_markdown() {
  find "$1" -name nostarch -prune -o -type f \( -name '*.md' -o -name '*.md.gz' \) -print0 |
    sort -z | xargs -0 zcat --force
}

# Writes rust.md and node-docker.md, one to train on and one to hold out.
make_markdown() {
  local output=$1 scratch=$2
  unpack_packages rust-src "$scratch/rust"
  unpack_packages nodejs-doc docker-doc "$scratch/node-docker"
  concatenate_markdown "$scratch/rust" >"$output/rust.md"
  concatenate_markdown "$scratch/node-docker" >"$output/node-docker.md"
}
