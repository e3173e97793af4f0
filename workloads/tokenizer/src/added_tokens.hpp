// Finds tokens such as [MASK], which keep their id wherever they occur and bypass the model.
#pragma once

#include <bitset>
#include <optional>
#include <string_view>
#include <vector>

#include "spec.hpp"
#include "trie.hpp"

namespace tok {

class AddedTokens {
 public:
  struct Split {
    std::string_view before;
    std::optional<TokenId> id;  // If there is none, `before` is the whole text.
    std::string_view after;
  };

  explicit AddedTokens(std::vector<AddedToken> tokens);

  // Of tokens that start at the same place, the longest wins.
  Split split_at_first(std::string_view text) const;

 private:
  std::vector<AddedToken> tokens_;
  Trie indices_;
  std::bitset<256> first_bytes_;
};

}  // namespace tok
