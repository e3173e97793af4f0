// WordPiece takes the longest piece that fits, again and again. If it gets stuck, the whole word is
// one unknown token.

#include "error.hpp"
#include "model.hpp"
#include "trie.hpp"
#include "unicode.hpp"

namespace tok {
namespace {

Trie pieces_after_prefix(const std::vector<Token>& vocabulary, std::string_view prefix) {
  std::vector<Trie::Entry> entries;
  for (const Token& token : vocabulary) {
    const std::string_view text = token.text;
    if (text.starts_with(prefix)) entries.push_back({text.substr(prefix.size()), token.id});
  }
  return Trie(std::move(entries));
}

class WordPiece final : public Model {
 public:
  WordPiece(const ModelSpec& spec, TokenId unknown_id)
      : first_pieces_(pieces_after_prefix(spec.vocabulary, "")),
        later_pieces_(pieces_after_prefix(spec.vocabulary, spec.continuation_prefix)),
        unknown_id_(unknown_id),
        max_word_characters_(spec.max_word_characters) {}

  void encode(std::string_view word, std::vector<TokenId>& ids) override {
    const std::size_t word_begin = ids.size();
    if (is_too_long(word) || !append_pieces(word, ids)) {
      ids.resize(word_begin);
      ids.push_back(unknown_id_);
    }
  }

 private:
  bool is_too_long(std::string_view word) const {
    return word.size() > max_word_characters_ && count_characters(word) > max_word_characters_;
  }

  bool append_pieces(std::string_view word, std::vector<TokenId>& ids) const {
    for (const Trie* pieces = &first_pieces_; !word.empty(); pieces = &later_pieces_) {
      const auto piece = pieces->longest_prefix(word);
      if (!piece) return false;
      ids.push_back(piece->value);
      word.remove_prefix(piece->size);
    }
    return true;
  }

  Trie first_pieces_;
  Trie later_pieces_;
  TokenId unknown_id_;
  std::size_t max_word_characters_;
};

}  // namespace

std::unique_ptr<Model> make_wordpiece(const ModelSpec& spec) {
  if (!spec.unknown_id) throw Error("a WordPiece model needs an unknown token");
  return std::make_unique<WordPiece>(spec, *spec.unknown_id);
}

}  // namespace tok
