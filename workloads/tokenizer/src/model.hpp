// The last stage: turns one word into token ids.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "spec.hpp"

namespace tok {

class Model {
 public:
  virtual ~Model() = default;

  // Appends the word's ids. Not const, because models reuse their working memory.
  virtual void encode(std::string_view word, std::vector<TokenId>& ids) = 0;
};

std::unique_ptr<Model> make_bpe(const ModelSpec& spec);
std::unique_ptr<Model> make_wordpiece(const ModelSpec& spec);
std::unique_ptr<Model> make_unigram(const ModelSpec& spec);
std::unique_ptr<Model> with_word_cache(std::unique_ptr<Model> model);

}  // namespace tok
