#include "tokenizer.hpp"

#include "error.hpp"
#include "unicode.hpp"

namespace tok {
namespace {

std::unique_ptr<Model> make_model(const ModelSpec& spec) {
  switch (spec.kind) {
    case ModelKind::wordpiece:
      return make_wordpiece(spec);
    case ModelKind::unigram:
      return make_unigram(spec);
    case ModelKind::bpe:
      break;
  }
  return spec.cache_words ? with_word_cache(make_bpe(spec)) : make_bpe(spec);
}

std::vector<AddedToken> raw_tokens(std::vector<AddedToken> tokens) {
  std::erase_if(tokens, [](const AddedToken& token) { return token.matches_normalized_text; });
  return tokens;
}

std::vector<AddedToken> normalized_tokens(std::vector<AddedToken> tokens, Normalizer& normalizer) {
  std::erase_if(tokens, [](const AddedToken& token) { return !token.matches_normalized_text; });
  for (AddedToken& token : tokens) token.text = std::string(normalizer.normalize(token.text));
  return tokens;
}

}  // namespace

Tokenizer::Tokenizer(const TokenizerSpec& spec)
    : normalizer_(make_normalizer(spec.normalizer)),
      pre_tokenizer_(make_pre_tokenizer(spec.pre_tokenizer)),
      model_(make_model(spec.model)),
      raw_tokens_(raw_tokens(spec.added_tokens)),
      normalized_tokens_(normalized_tokens(spec.added_tokens, *normalizer_)) {}

void Tokenizer::encode(std::string_view text, std::vector<TokenId>& ids) {
  if (!is_valid_utf8(text)) throw Error("the text is not valid UTF-8");
  for (bool starts_input = true; !text.empty(); starts_input = false) {
    const auto [before, id, after] = raw_tokens_.split_at_first(text);
    encode_normalized(normalizer_->normalize(before), starts_input, ids);
    if (id) ids.push_back(*id);
    text = after;
  }
}

void Tokenizer::encode_normalized(std::string_view text, bool starts_input,
                                  std::vector<TokenId>& ids) {
  for (; !text.empty(); starts_input = false) {
    const auto [before, id, after] = normalized_tokens_.split_at_first(text);
    words_.clear();
    if (!before.empty()) pre_tokenizer_->split(before, starts_input, words_);
    for (const std::string_view word : words_) model_->encode(word, ids);
    if (id) ids.push_back(*id);
    text = after;
  }
}

}  // namespace tok
