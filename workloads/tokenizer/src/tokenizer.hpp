// The pipeline: added tokens, normalizer, pre-tokenizer, model. Its stages reuse their buffers, so
// each thread needs a tokenizer of its own.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "added_tokens.hpp"
#include "model.hpp"
#include "normalizer.hpp"
#include "pre_tokenizer.hpp"
#include "spec.hpp"

namespace tok {

class Tokenizer {
 public:
  explicit Tokenizer(const TokenizerSpec& spec);

  // Appends the text's ids and adds no special tokens. Throws Error unless the text is UTF-8.
  void encode(std::string_view text, std::vector<TokenId>& ids);

 private:
  void encode_normalized(std::string_view text, bool starts_input, std::vector<TokenId>& ids);

  std::unique_ptr<Normalizer> normalizer_;
  std::unique_ptr<PreTokenizer> pre_tokenizer_;
  std::unique_ptr<Model> model_;
  AddedTokens raw_tokens_;
  AddedTokens normalized_tokens_;
  Words words_;
};

}  // namespace tok
