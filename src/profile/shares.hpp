// Where a profile's weight lies: in which functions, in what still matches, in what is untrained.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "model/results.hpp"
#include "profile/profile.hpp"

namespace pgokit::profile {

// Demangled, and with a static function's file after it.
std::string display_name(std::string_view name);

std::vector<FunctionShare> hot_functions(const Profile& profile, size_t most);

// `applied` has the key of each function that the compiler used counts for.
Freshness freshness(const Profile& profile, const std::unordered_set<uint64_t>& applied);

class TrainedCode {
 public:
  explicit TrainedCode(Profile training);

  Coverage coverage_of(const Profile& run) const;

 private:
  std::unordered_map<uint64_t, std::vector<uint64_t>> counts_;
};

std::vector<ShareChange> largest_changes(const Profile& before, const Profile& after, size_t most);

}  // namespace pgokit::profile
