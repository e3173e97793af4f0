// A tokenizer's description as plain values. Defaults are those of Hugging Face's library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tok {

using TokenId = std::uint32_t;

struct Token {
  std::string text;
  TokenId id = 0;
};

struct AddedToken {
  std::string text;
  TokenId id = 0;
  bool matches_normalized_text = false;
  bool strips_left = false;
  bool strips_right = false;
};

enum class NormalizerKind { none, nfkc, bert };

struct NormalizerSpec {
  NormalizerKind kind = NormalizerKind::none;
  // BERT
  bool clean_text = true;
  bool isolate_ideographs = true;
  bool strip_accents = true;
  bool lowercase = true;
};

enum class PreTokenizerKind { whitespace, bert, byte_level, metaspace };
enum class PrependScheme { always, first, never };

struct PreTokenizerSpec {
  PreTokenizerKind kind = PreTokenizerKind::whitespace;
  // Byte-level
  bool add_prefix_space = true;
  bool use_regex = true;
  // Metaspace
  std::string space_marker = "▁";
  PrependScheme prepend_scheme = PrependScheme::always;
  bool split_at_marker = true;
};

enum class ModelKind { bpe, wordpiece, unigram };

struct ModelSpec {
  ModelKind kind = ModelKind::bpe;
  std::vector<Token> vocabulary;
  std::optional<TokenId> unknown_id;
  // BPE
  std::vector<std::pair<std::string, std::string>> merges;  // Highest priority first.
  bool fuse_unknown = false;
  bool byte_fallback = false;
  bool cache_words = true;
  // WordPiece
  std::string continuation_prefix = "##";
  std::size_t max_word_characters = 100;
  // Unigram
  std::vector<double> scores;  // Log probabilities, indexed by id.
};

struct TokenizerSpec {
  std::vector<AddedToken> added_tokens;
  NormalizerSpec normalizer;
  PreTokenizerSpec pre_tokenizer;
  ModelSpec model;
};

}  // namespace tok
