# shellcheck shell=bash
# Markdown inputs, for use with recipe.sh.

# Prints every Markdown file under $1. The Rust book's nostarch folder repeats its chapters.
concatenate_markdown() {
  find "$1" -name nostarch -prune -o -type f \( -name '*.md' -o -name '*.md.gz' \) -print0 |
    sort -z | xargs -0 zcat --force
}

# Writes train.md and held-out.md, from unrelated projects.
make_markdown() {
  local output=$1 scratch=$2
  unpack_packages rust-src "$scratch/train"
  unpack_packages nodejs-doc docker-doc "$scratch/held-out"
  concatenate_markdown "$scratch/train" >"$output/train.md"
  concatenate_markdown "$scratch/held-out" >"$output/held-out.md"
}
