// An optimised variant, as the steps that make it. The toolchain says what each step means.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "support/collections.hpp"

namespace pgokit {

namespace step {
inline constexpr const char* profile = "pgo";
inline constexpr const char* lto = "lto";
inline constexpr const char* full_lto = "full-lto";
inline constexpr const char* context = "cs";  // a second profile, taken after inlining
inline constexpr const char* bolt = "bolt";
inline constexpr const char* sum = "sum";  // the configurations' counts are not normalised
inline constexpr const char* relayout = "relayout";  // moves code, and changes nothing else
}  // namespace step

inline constexpr const char* release_variant = "release";
inline constexpr const char* instrumented_variant = "instrumented";
inline constexpr const char* pgo_variant = "pgo";

struct Candidate {
  std::vector<std::string> steps;
  // Factors on configurations' weights. These are trained on even if a pairwise cover omits them.
  std::map<std::string, double> weights;
  // Configurations whose hottest functions are compiled without the profile.
  std::vector<std::string> withheld;

  bool operator==(const Candidate&) const = default;

  bool has(const std::string& name) const { return pgokit::has(steps, name); }
  bool has_lto() const { return has(step::lto) || has(step::full_lto); }

  Candidate with(const std::string& name) const {
    Candidate more = *this;
    more.steps.push_back(name);
    return more;
  }

  Candidate without(const std::vector<std::string>& names) const {
    Candidate fewer = *this;
    std::erase_if(fewer.steps, [&](const std::string& name) { return pgokit::has(names, name); });
    return fewer;
  }

  // Such as "cspgo-lto+o3+inline".
  std::string name() const;
};

// Those that have a name of their own, simplest first.
inline const std::vector<std::pair<std::string, Candidate>> built_in_candidates = {
    {release_variant, {}},
    {pgo_variant, {{step::profile}}},
    {"lto", {{step::lto}}},
    {"pgo-lto", {{step::profile, step::lto}}},
    {"cspgo-lto", {{step::profile, step::lto, step::context}}},
    {"bolt", {{step::profile, step::lto, step::bolt}}}};

inline const Candidate* built_in_candidate(const std::string& name) {
  const auto* entry = find_by(built_in_candidates, &std::pair<std::string, Candidate>::first, name);
  return entry == nullptr ? nullptr : &entry->second;
}

inline std::string Candidate::name() const {
  for (const auto& [name, candidate] : built_in_candidates) {
    if (candidate == *this) return name;
  }
  std::string text = has(step::context) ? "cspgo" : has(step::profile) ? "pgo" : "";
  if (has_lto())
    text += (text.empty() ? "" : "-") + std::string(has(step::lto) ? step::lto : step::full_lto);
  if (text.empty()) text = release_variant;
  for (const std::string& name :
       without({step::profile, step::context, step::lto, step::full_lto}).steps)
    text += "+" + name;
  if (!weights.empty()) text += "+reweighed";
  if (!withheld.empty()) text += "+withheld";
  return text;
}

}  // namespace pgokit
