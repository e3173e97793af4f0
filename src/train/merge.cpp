#include "train/merge.hpp"

#include <fmt/core.h>

#include "profile/weights.hpp"
#include "support/cache.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace pgokit::train {

void merge_once(const toolchain::Toolchain& toolchain,
                const std::vector<toolchain::ScaledProfile>& profiles, const fs::path& output,
                bool protect_untrained, int jobs, const fs::path& cache) {
  if (cache.empty()) return toolchain.merge(profiles, output, protect_untrained, jobs);
  Digest key;
  key.add(toolchain::fingerprint(toolchain.compilers()), protect_untrained ? "protected" : "");
  for (const auto& [file, multiplier] : profiles)
    key.add(std::to_string(multiplier), digest_of_path(file));

  const Cache merged(cache);
  fs::remove_all(output);
  if (const auto entry = merged.find("merged", key.hex()))
    return fs::copy(*entry, output, fs::copy_options::recursive);
  toolchain.merge(profiles, output, protect_untrained, jobs);
  const fs::path draft = merged.draft();
  fs::copy(output, draft, fs::copy_options::recursive);
  merged.keep(draft, "merged", key.hex());
}

std::vector<Contribution> merge_profiles(const std::vector<ConfigurationProfile>& profiles,
                                         const TrainSettings& settings,
                                         const toolchain::Toolchain& toolchain,
                                         const fs::path& output, int jobs, const fs::path& cache) {
  const auto weighed = map_to_vector(profiles, [](const ConfigurationProfile& each) {
    return profile::Weighed{each.count, each.weight};
  });
  const std::vector<uint64_t> multipliers = profile::multipliers(weighed, settings.normalize);

  std::vector<toolchain::ScaledProfile> inputs;
  std::vector<Contribution> contributions;
  double total = 0;
  for (size_t index = 0; index < profiles.size(); ++index) {
    const ConfigurationProfile& each = profiles[index];
    inputs.push_back({each.file, multipliers[index]});
    contributions.push_back({.name = each.configuration.name,
                             .weight = weighed[index].weight,
                             .count = each.count,
                             .multiplier = multipliers[index],
                             .share = static_cast<double>(each.count * multipliers[index]),
                             .hot_functions = each.hot_functions});
    total += contributions.back().share;
  }
  for (Contribution& contribution : contributions) contribution.share /= total;
  merge_once(toolchain, inputs, output, settings.protect_untrained, jobs, cache);
  return contributions;
}

std::optional<Finding> suggest_smaller_set(const std::vector<ConfigurationProfile>& profiles) {
  constexpr double alike = 0.8;
  constexpr size_t most_compared = 1000;  // the comparison is of all pairs
  if (profiles.size() < 4 || profiles.size() > most_compared) return std::nullopt;
  const auto chosen =
      profile::representatives(map_to_vector(profiles, &ConfigurationProfile::sketch), alike);
  if (chosen.size() * 4 > profiles.size() * 3) return std::nullopt;
  const auto names =
      map_to_vector(chosen, [&](size_t index) { return profiles[index].configuration.name; });
  return Finding{
      FindingCode::smaller_training_set,
      fmt::format("Each of the {} profiles overlaps one of these {} by at least {:.0f}%, so "
                  "training on them alone (--only) may do: {}",
                  profiles.size(), names.size(), 100 * alike, join(names, " "))};
}

}  // namespace pgokit::train
