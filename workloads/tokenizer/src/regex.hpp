// The one use that the tokenizer has for PCRE2: listing a pattern's matches.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

namespace tok {

class Regex {
 public:
  explicit Regex(std::string_view pattern);
  ~Regex();

  // Appends the non-empty matches in the text, which must be valid UTF-8.
  void find_all(std::string_view text, std::vector<std::string_view>& matches);

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace tok
