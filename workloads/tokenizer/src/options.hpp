// The command line.
#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "spec.hpp"

namespace tok {

inline constexpr const char* usage =
    R"(usage: tok --tokenizer FILE [options] INPUT

Prints the token ids of each line of INPUT on one line. No special tokens are added.

  --tokenizer FILE      a Hugging Face tokenizer.json
  --normalizer NAME     none, nfkc or bert, in place of the file's
  --pre-tokenizer NAME  whitespace, bert, byte-level or metaspace, in place of the file's
  --model NAME          bpe, bpe-no-cache, wordpiece or unigram; must suit the file
  --help
)";

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ModelChoice {
  ModelKind kind;
  bool cache_words;
};

struct Options {
  bool show_help = false;
  std::string tokenizer_path;
  std::string input_path;
  std::optional<NormalizerKind> normalizer;
  std::optional<PreTokenizerKind> pre_tokenizer;
  std::optional<ModelChoice> model;
};

Options parse_options(std::span<char* const> arguments);

// Naming the kind of stage that the file already has keeps the file's settings for it.
void apply_options(const Options& options, TokenizerSpec& spec);

}  // namespace tok
