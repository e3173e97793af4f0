// Byte-pair encoding. A word starts as a linked list of characters, and the adjacent pair with the
// best rank is merged until none is left. A heap of candidates keeps this O(n log n), which matters
// when a word is a whole line.

#include <functional>
#include <limits>
#include <queue>
#include <unordered_map>

#include "error.hpp"
#include "model.hpp"
#include "unicode.hpp"

namespace tok {
namespace {

using IdsByText = std::unordered_map<std::string_view, TokenId>;

TokenId required_id(const IdsByText& ids, const std::string& text) {
  const auto found = ids.find(text);
  if (found == ids.end()) throw Error("the BPE vocabulary lacks the token '" + text + "'");
  return found->second;
}

std::string byte_token(unsigned byte) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  return {'<', '0', 'x', digits[byte / 16], digits[byte % 16], '>'};
}

std::uint64_t pair_key(TokenId left, TokenId right) { return std::uint64_t{left} << 32 | right; }

class Bpe final : public Model {
 public:
  explicit Bpe(const ModelSpec& spec)
      : unknown_id_(spec.unknown_id), fuse_unknown_(spec.fuse_unknown) {
    IdsByText ids(spec.vocabulary.size());
    for (const auto& [text, id] : spec.vocabulary) {
      ids[text] = id;
      if (count_characters(text) == 1) character_ids_[character_at(text, 0).code_point] = id;
    }
    merges_.reserve(spec.merges.size());
    std::uint32_t rank = 0;
    for (const auto& [left, right] : spec.merges) {
      const std::uint64_t key = pair_key(required_id(ids, left), required_id(ids, right));
      merges_[key] = {rank++, required_id(ids, left + right)};
    }
    if (spec.byte_fallback) {
      for (unsigned byte = 0; byte < 256; ++byte) {
        byte_ids_.push_back(required_id(ids, byte_token(byte)));
      }
    }
  }

  void encode(std::string_view word, std::vector<TokenId>& ids) override {
    split_into_symbols(word);
    if (symbols_.empty()) return;
    for (Position position = 0; position < symbols_.size(); ++position) offer_merge(position);
    while (!candidates_.empty()) {
      const Candidate best = candidates_.top();
      candidates_.pop();
      if (is_current(best)) apply(best);
    }
    for (Position position = 0; position != nowhere; position = symbols_[position].next) {
      ids.push_back(symbols_[position].id);
    }
  }

 private:
  using Position = std::uint32_t;
  static constexpr Position nowhere = std::numeric_limits<Position>::max();

  struct Merge {
    std::uint32_t rank;
    TokenId result;
  };

  struct Symbol {
    TokenId id;
    Position previous;
    Position next;
  };

  struct Candidate {
    Merge merge;
    Position position;
    std::uint64_t pair;

    bool operator>(const Candidate& other) const {
      if (merge.rank != other.merge.rank) return merge.rank > other.merge.rank;
      return position > other.position;
    }
  };

  void append_symbol(TokenId id) {
    const Position position = symbols_.size();
    if (position > 0) symbols_.back().next = position;
    symbols_.push_back({id, position > 0 ? position - 1 : nowhere, nowhere});
  }

  // A character with no token, no byte fallback and no unknown token is dropped.
  void split_into_symbols(std::string_view word) {
    symbols_.clear();
    bool after_unknown = false;
    for (std::size_t offset = 0; offset < word.size();) {
      const auto [code_point, size] = character_at(word, offset);
      const auto found = character_ids_.find(code_point);
      if (found != character_ids_.end()) {
        append_symbol(found->second);
        after_unknown = false;
      } else if (!byte_ids_.empty()) {
        for (const unsigned char byte : word.substr(offset, size)) append_symbol(byte_ids_[byte]);
      } else if (unknown_id_) {
        if (!(fuse_unknown_ && after_unknown)) append_symbol(*unknown_id_);
        after_unknown = true;
      }
      offset += size;
    }
  }

  void offer_merge(Position position) {
    const Symbol& left = symbols_[position];
    if (left.next == nowhere) return;
    const std::uint64_t pair = pair_key(left.id, symbols_[left.next].id);
    const auto found = merges_.find(pair);
    if (found != merges_.end()) candidates_.push({found->second, position, pair});
  }

  // Candidates stay in the heap when a better merge takes one of their symbols.
  bool is_current(const Candidate& candidate) const {
    const Symbol& left = symbols_[candidate.position];
    return left.next != nowhere && pair_key(left.id, symbols_[left.next].id) == candidate.pair;
  }

  void apply(const Candidate& candidate) {
    Symbol& left = symbols_[candidate.position];
    left.id = candidate.merge.result;
    left.next = std::exchange(symbols_[left.next].next, nowhere);
    if (left.next != nowhere) symbols_[left.next].previous = candidate.position;
    if (left.previous != nowhere) offer_merge(left.previous);
    offer_merge(candidate.position);
  }

  std::unordered_map<CodePoint, TokenId> character_ids_;
  std::unordered_map<std::uint64_t, Merge> merges_;
  std::vector<TokenId> byte_ids_;  // Empty without byte fallback.
  std::optional<TokenId> unknown_id_;
  bool fuse_unknown_;
  std::vector<Symbol> symbols_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates_;
};

}  // namespace

std::unique_ptr<Model> make_bpe(const ModelSpec& spec) { return std::make_unique<Bpe>(spec); }

}  // namespace tok
