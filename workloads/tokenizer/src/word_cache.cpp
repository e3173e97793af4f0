// Remembers a model's answers. Frequent words tend to appear early, so a full cache simply stops
// growing and nothing is evicted.

#include <unordered_map>

#include "model.hpp"

namespace tok {
namespace {

constexpr std::size_t max_cached_words = 50'000;
constexpr std::size_t max_cached_word_bytes = 64;  // Longer words rarely come again.

// Lets the map look up a view without copying it into a string.
struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;
};

class WordCache final : public Model {
 public:
  explicit WordCache(std::unique_ptr<Model> model) : model_(std::move(model)) {}

  void encode(std::string_view word, std::vector<TokenId>& ids) override {
    if (word.size() > max_cached_word_bytes) {
      model_->encode(word, ids);
      return;
    }
    if (const auto found = ids_by_word_.find(word); found != ids_by_word_.end()) {
      ids.insert(ids.end(), found->second.begin(), found->second.end());
      return;
    }
    const std::size_t word_begin = ids.size();
    model_->encode(word, ids);
    if (ids_by_word_.size() < max_cached_words) {
      ids_by_word_.try_emplace(std::string(word), ids.begin() + word_begin, ids.end());
    }
  }

 private:
  std::unique_ptr<Model> model_;
  std::unordered_map<std::string, std::vector<TokenId>, TextHash, std::equal_to<>> ids_by_word_;
};

}  // namespace

std::unique_ptr<Model> with_word_cache(std::unique_ptr<Model> model) {
  return std::make_unique<WordCache>(std::move(model));
}

}  // namespace tok
