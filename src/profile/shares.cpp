#include "profile/shares.hpp"

#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <cmath>

#include "support/collections.hpp"

namespace pgokit::profile {
namespace {

struct Portion {
  double share = 0;
  std::vector<FunctionShare> largest;
};

// The part of a profile's weight that `weight_of` picks out of each function.
template <typename Weigh>
Portion portion_of(const Profile& profile, size_t most, const Weigh& weight_of) {
  const auto total = static_cast<double>(profile.weight());
  std::vector<std::pair<uint64_t, const Function*>> parts;
  uint64_t sum = 0;
  for (const Function& function : profile.functions) {
    const uint64_t weight = weight_of(function);
    if (weight > 0) parts.emplace_back(weight, &function);
    sum += weight;
  }
  const auto end = parts.begin() + std::min(most, parts.size());
  std::partial_sort(parts.begin(), end, parts.end(), [](const auto& left, const auto& right) {
    return std::tie(right.first, left.second->name) < std::tie(left.first, right.second->name);
  });
  parts.erase(end, parts.end());
  return {sum == 0 ? 0 : static_cast<double>(sum) / total,
          map_to_vector(parts, [&](const auto& part) {
            return FunctionShare{display_name(part.second->name),
                                 static_cast<double>(part.first) / total};
          })};
}

}  // namespace

std::string display_name(std::string_view name) {
  const size_t separator = name.find_last_of(";:");
  if (separator == std::string_view::npos) return llvm::demangle(name);
  return llvm::demangle(name.substr(separator + 1)) + " [" +
         fs::path(name.substr(0, separator)).filename().string() + "]";
}

std::vector<FunctionShare> hot_functions(const Profile& profile, size_t most) {
  return portion_of(profile, most, [](const Function& function) { return function.weight(); })
      .largest;
}

Freshness freshness(const Profile& profile, const std::unordered_set<uint64_t>& applied) {
  Portion lost = portion_of(profile, 10, [&](const Function& function) {
    return applied.contains(function.key()) ? 0 : function.weight();
  });
  return {profile.functions.empty() ? 0 : 1 - lost.share, std::move(lost.largest)};
}

TrainedCode::TrainedCode(Profile training) {
  for (Function& function : training.functions)
    counts_[function.key()] = std::move(function.counts);
}

Coverage TrainedCode::coverage_of(const Profile& run) const {
  Portion untrained = portion_of(run, 5, [&](const Function& function) {
    const auto trained = counts_.find(function.key());
    if (trained == counts_.end() || trained->second.size() != function.counts.size()) {
      return function.weight();
    }
    uint64_t weight = 0;
    for (size_t index = 0; index < function.counts.size(); ++index) {
      if (trained->second[index] == 0) weight += function.counts[index];
    }
    return weight;
  });
  return {untrained.share, std::move(untrained.largest)};
}

std::vector<ShareChange> largest_changes(const Profile& before, const Profile& after, size_t most) {
  std::unordered_map<std::string_view, ShareChange> by_name;
  const auto add = [&](const Profile& profile, double ShareChange::* side) {
    const auto total = static_cast<double>(profile.weight());
    for (const Function& function : profile.functions) {
      by_name[function.name].*side += static_cast<double>(function.weight()) / total;
    }
  };
  add(before, &ShareChange::before);
  add(after, &ShareChange::after);

  std::vector<ShareChange> changes;
  for (const auto& [name, change] : by_name) {
    if (change.before != change.after)
      changes.push_back({std::string(name), change.before, change.after});
  }
  std::ranges::sort(changes, {}, [](const ShareChange& change) {
    return std::pair(-std::abs(change.after - change.before), std::string_view(change.name));
  });
  changes.resize(std::min(most, changes.size()));
  for (ShareChange& change : changes) change.name = display_name(change.name);
  return changes;
}

}  // namespace pgokit::profile
