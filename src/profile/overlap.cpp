#include "profile/overlap.hpp"

#include <algorithm>

namespace pgokit::profile {
namespace {

constexpr size_t most_counters = 4096;

}  // namespace

Sketch::Sketch(const Profile& profile) {
  std::vector<std::pair<uint64_t, uint32_t>> counters;
  for (const Function& function : profile.functions) {
    auto id = static_cast<uint32_t>(function.key());
    for (const uint64_t count : function.counts) {
      if (count > 0) counters.emplace_back(count, id);
      ++id;
    }
  }
  const auto end = counters.begin() + std::min(most_counters, counters.size());
  std::ranges::nth_element(counters, end, std::greater());
  counters.erase(end, counters.end());
  std::ranges::sort(counters, {}, &std::pair<uint64_t, uint32_t>::second);

  double total = 0;
  for (const auto& [count, id] : counters) total += static_cast<double>(count);
  for (const auto& [count, id] : counters) {
    counters_.push_back(id);
    shares_.push_back(static_cast<float>(static_cast<double>(count) / total));
  }
}

double Sketch::overlap(const Sketch& other) const {
  double sum = 0;
  size_t ours = 0;
  size_t theirs = 0;
  // Without branches: hashed counters interleave at random.
  while (ours < counters_.size() && theirs < other.counters_.size()) {
    const uint32_t left = counters_[ours];
    const uint32_t right = other.counters_[theirs];
    sum += std::min(shares_[ours], other.shares_[theirs]) * static_cast<float>(left == right);
    ours += static_cast<size_t>(left <= right);
    theirs += static_cast<size_t>(right <= left);
  }
  return std::min(sum, 1.0);
}

// Greedy set cover.
std::vector<size_t> representatives(const std::vector<Sketch>& sketches, double threshold) {
  std::vector<std::vector<size_t>> stands_for(sketches.size());
  for (size_t first = 0; first < sketches.size(); ++first) {
    stands_for[first].push_back(first);
    for (size_t second = 0; second < first; ++second) {
      if (sketches[first].overlap(sketches[second]) < threshold) continue;
      stands_for[first].push_back(second);
      stands_for[second].push_back(first);
    }
  }
  std::vector<size_t> chosen;
  std::vector<bool> covered(sketches.size());
  for (size_t left = sketches.size(); left > 0;) {
    const auto best = std::ranges::max_element(stands_for, {}, &std::vector<size_t>::size);
    chosen.push_back(best - stands_for.begin());
    left -= best->size();
    for (const size_t index : *best) covered[index] = true;
    for (auto& others : stands_for)
      std::erase_if(others, [&](size_t index) { return covered[index]; });
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace pgokit::profile
