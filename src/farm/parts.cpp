#include "farm/parts.hpp"

#include <map>
#include <set>

#include "support/collections.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pgokit::farm {

Counts counts_of(const train::ConfigurationProfile& profile) {
  return {profile.file, profile.count, profile.hot_functions, profile.files_read};
}

std::vector<train::ConfigurationProfile> profiles_of(
    const std::vector<Configuration>& configurations, const std::vector<Counts>& counts, int jobs) {
  std::vector<train::ConfigurationProfile> profiles(configurations.size());
  for_each_in_parallel(profiles.size(), jobs, [&](size_t index, size_t) {
    const Counts& each = counts.at(index);
    profiles[index] = {.configuration = configurations[index],
                       .weight = configurations[index].workload->weight,
                       .file = each.file,
                       .count = each.count,
                       .hot_functions = each.hot_functions,
                       .files_read = each.files_read};
    if (!each.file.empty())
      profiles[index].sketch = profile::Sketch(toolchain::read_profile(each.file));
  });
  return profiles;
}

Findings summarise(const Findings& findings) {
  Findings first_of_each;
  std::map<FindingCode, std::set<std::string>> messages;
  for (const Finding& finding : findings) {
    if (!messages.contains(finding.code)) first_of_each.push_back(finding);
    messages[finding.code].insert(finding.message);
  }
  for (Finding& finding : first_of_each) {
    if (const size_t others = messages.at(finding.code).size() - 1; others > 0)
      finding.message += " Likewise in " + count_of(others, "other part") + " of the work.";
  }
  return first_of_each;
}

}  // namespace pgokit::farm
