#include "trie.hpp"

namespace tok {

Trie::Trie(std::vector<Entry> entries) : labels_(1) {
  std::sort(entries.begin(), entries.end());

  // Each node stands for a run of entries that share their first `depth` bytes. Expanding the runs
  // breadth first puts siblings next to each other.
  struct Run {
    std::size_t begin;
    std::size_t end;
    std::size_t depth;
  };
  std::vector<Run> runs{{0, entries.size(), 0}};
  while (nodes_.size() < runs.size()) {
    auto [next, end, depth] = runs[nodes_.size()];
    Node& node = nodes_.emplace_back();
    for (; next < end && entries[next].key.size() == depth; ++next) {
      node.value = entries[next].value;
    }
    node.children_begin = runs.size();
    while (next < end) {
      const std::size_t begin = next;
      const char label = entries[begin].key[depth];
      while (next < end && entries[next].key[depth] == label) ++next;
      runs.push_back({begin, next, depth + 1});
      labels_.push_back(label);
    }
    node.children_end = runs.size();
  }
}

}  // namespace tok
