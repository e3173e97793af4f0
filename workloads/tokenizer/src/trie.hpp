// An immutable byte trie. A node's children are adjacent and sorted, so a step searches one short
// run of bytes.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace tok {

class Trie {
 public:
  struct Entry {
    std::string_view key;
    std::uint32_t value = 0;

    auto operator<=>(const Entry&) const = default;
  };

  struct Match {
    std::size_t size = 0;
    std::uint32_t value = 0;
  };

  // Of equal keys the highest value counts. An empty key never matches.
  explicit Trie(std::vector<Entry> entries);

  // Visits every key that the text starts with, shortest first.
  template <typename Visitor>
  void for_each_prefix(std::string_view text, Visitor visit) const {
    const Node* node = nodes_.data();
    for (std::size_t size = 1; size <= text.size(); ++size) {
      node = find_child(*node, static_cast<unsigned char>(text[size - 1]));
      if (node == nullptr) return;
      if (node->value) visit(Match{size, *node->value});
    }
  }

  std::optional<Match> longest_prefix(std::string_view text) const {
    std::optional<Match> longest;
    for_each_prefix(text, [&](Match match) { longest = match; });
    return longest;
  }

 private:
  struct Node {
    std::uint32_t children_begin = 0;
    std::uint32_t children_end = 0;
    std::optional<std::uint32_t> value;
  };

  const Node* find_child(const Node& parent, unsigned char label) const {
    const auto end = labels_.begin() + parent.children_end;
    const auto found = std::lower_bound(labels_.begin() + parent.children_begin, end, label);
    return found != end && *found == label ? &nodes_[found - labels_.begin()] : nullptr;
  }

  std::vector<Node> nodes_;            // The root comes first.
  std::vector<unsigned char> labels_;  // The byte that leads to each node.
};

}  // namespace tok
