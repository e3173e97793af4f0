// The unigram language model picks the segmentation whose pieces have the highest total log
// probability, by the Viterbi algorithm over byte offsets.

#include "error.hpp"
#include "model.hpp"
#include "trie.hpp"
#include "unicode.hpp"

namespace tok {
namespace {

// How far below the rarest piece an unknown character scores; SentencePiece's value.
constexpr double unknown_penalty = 10;

Trie index_pieces(const std::vector<Token>& vocabulary) {
  std::vector<Trie::Entry> entries;
  entries.reserve(vocabulary.size());
  for (const Token& token : vocabulary) entries.push_back({token.text, token.id});
  return Trie(std::move(entries));
}

class Unigram final : public Model {
 public:
  Unigram(const ModelSpec& spec, TokenId unknown_id)
      : pieces_(index_pieces(spec.vocabulary)),
        scores_(spec.scores),
        unknown_id_(unknown_id),
        unknown_score_(*std::min_element(scores_.begin(), scores_.end()) - unknown_penalty) {}

  void encode(std::string_view word, std::vector<TokenId>& ids) override {
    find_best_paths(word);
    const std::size_t word_begin = ids.size();
    bool before_unknown = false;
    for (std::size_t end = word.size(); end > 0; end -= best_paths_[end].last_size) {
      const TokenId id = best_paths_[end].last_id;
      // A run of unknown characters is one token.
      if (!(before_unknown && id == unknown_id_)) ids.push_back(id);
      before_unknown = id == unknown_id_;
    }
    std::reverse(ids.begin() + word_begin, ids.end());
  }

 private:
  struct Path {
    double score = 0;
    std::size_t last_size = 0;  // Zero until some path ends here.
    TokenId last_id = 0;
  };

  void find_best_paths(std::string_view word) {
    best_paths_.assign(word.size() + 1, Path{});
    for (std::size_t offset = 0; offset < word.size();) {
      const std::size_t character_size = character_at(word, offset).size;
      bool is_known = false;
      pieces_.for_each_prefix(word.substr(offset), [&](Trie::Match piece) {
        extend_path(offset, piece, scores_[piece.value]);
        if (piece.size == character_size) is_known = true;
      });
      if (!is_known) extend_path(offset, {character_size, unknown_id_}, unknown_score_);
      offset += character_size;
    }
  }

  void extend_path(std::size_t offset, Trie::Match piece, double piece_score) {
    const double score = best_paths_[offset].score + piece_score;
    Path& best = best_paths_[offset + piece.size];
    if (best.last_size == 0 || score > best.score) best = {score, piece.size, piece.value};
  }

  Trie pieces_;
  std::vector<double> scores_;
  TokenId unknown_id_;
  double unknown_score_;
  std::vector<Path> best_paths_;  // Indexed by the offset at which the path ends.
};

}  // namespace

std::unique_ptr<Model> make_unigram(const ModelSpec& spec) {
  if (!spec.unknown_id || *spec.unknown_id >= spec.scores.size()) {
    throw Error("a Unigram model needs an unk_id within its vocabulary");
  }
  return std::make_unique<Unigram>(spec, *spec.unknown_id);
}

}  // namespace tok
