// The second stage: cuts text into words, which no token may span.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "spec.hpp"

namespace tok {

using Words = std::vector<std::string_view>;

class PreTokenizer {
 public:
  virtual ~PreTokenizer() = default;

  // Fills an empty list with the words of a non-empty text. They view either the text or a buffer
  // that the next call overwrites. `starts_input` is false after an added token.
  virtual void split(std::string_view text, bool starts_input, Words& words) = 0;
};

std::unique_ptr<PreTokenizer> make_pre_tokenizer(const PreTokenizerSpec& spec);

}  // namespace tok
