#include "added_tokens.hpp"

#include "unicode.hpp"

namespace tok {
namespace {

Trie index_tokens(const std::vector<AddedToken>& tokens) {
  std::vector<Trie::Entry> entries;
  entries.reserve(tokens.size());
  for (std::uint32_t index = 0; index < tokens.size(); ++index) {
    entries.push_back({tokens[index].text, index});
  }
  return Trie(std::move(entries));
}

std::string_view trim_start(std::string_view text) {
  while (!text.empty()) {
    const auto [code_point, size] = character_at(text, 0);
    if (!is_whitespace(code_point)) break;
    text.remove_prefix(size);
  }
  return text;
}

std::string_view trim_end(std::string_view text) {
  while (!text.empty()) {
    std::size_t last = text.size() - 1;
    while (!starts_character(text[last])) --last;
    if (!is_whitespace(character_at(text, last).code_point)) break;
    text = text.substr(0, last);
  }
  return text;
}

}  // namespace

AddedTokens::AddedTokens(std::vector<AddedToken> tokens)
    : tokens_(std::move(tokens)), indices_(index_tokens(tokens_)) {
  for (const AddedToken& token : tokens_) {
    if (!token.text.empty()) first_bytes_.set(static_cast<unsigned char>(token.text.front()));
  }
}

AddedTokens::Split AddedTokens::split_at_first(std::string_view text) const {
  if (tokens_.empty()) return {text, std::nullopt, {}};
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (!first_bytes_[static_cast<unsigned char>(text[offset])]) continue;
    const auto match = indices_.longest_prefix(text.substr(offset));
    if (!match) continue;
    const AddedToken& token = tokens_[match->value];
    const std::string_view before = text.substr(0, offset);
    const std::string_view after = text.substr(offset + match->size);
    return {token.strips_left ? trim_end(before) : before, token.id,
            token.strips_right ? trim_start(after) : after};
  }
  return {text, std::nullopt, {}};
}

}  // namespace tok
