#include "recipe/names.hpp"

#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace pgokit {
namespace {

constexpr const char* profile_step = "pgo";
constexpr const char* thin_lto_step = "lto";
constexpr const char* full_lto_step = "full-lto";
constexpr const char* second_round_step = "cs";
constexpr const char* sum_step = "sum";
constexpr const char* bolt_step = "bolt";

}  // namespace

const std::vector<Variant>& built_in_variants() {
  static const Recipe both = Recipe().with_profile().with_lto(Lto::thin);
  static const std::vector<Variant> variants = {{release_variant, {}},
                                                {pgo_variant, Recipe().with_profile()},
                                                {"lto", Recipe().with_lto(Lto::thin)},
                                                {"pgo-lto", both},
                                                {"cspgo-lto", both.with_second_round()},
                                                {"bolt", both.with_bolt()}};
  return variants;
}

const Variant* built_in_variant(const std::string& name) {
  return find_by(built_in_variants(), &Variant::name, name);
}

std::string name_of(const Recipe& recipe) {
  if (const Variant* built_in = find_by(built_in_variants(), &Variant::recipe, recipe.untrained()))
    return built_in->name;
  const ProfileSpec spec = recipe.profile.value_or(ProfileSpec());
  std::vector<std::string> start;
  if (recipe.profile) start.emplace_back(spec.has_second_round ? "cspgo" : profile_step);
  if (recipe.has_lto()) start.emplace_back(recipe.lto == Lto::thin ? thin_lto_step : full_lto_step);

  std::vector<std::string> parts = {start.empty() ? release_variant : join(start, "-")};
  append(parts, recipe.tunings);
  if (spec.is_summed) parts.emplace_back(sum_step);
  if (recipe.bolt) parts.emplace_back(bolt_step);
  if (recipe.layout_seed != 0) parts.emplace_back("relayout");
  if (!spec.weights.empty()) parts.emplace_back("reweighed");
  if (!spec.withheld.empty()) parts.emplace_back("withheld");
  return join(parts, "+");
}

std::string configuration_tag(const std::string& name) {
  return " #" + Digest().add("configuration", name).hex();
}

bool is_name_of(const std::string& stored, const std::string& configuration) {
  return stored == configuration || stored.ends_with(configuration_tag(configuration));
}

bool has_name_of(const std::vector<std::string>& stored, const std::string& configuration) {
  return std::ranges::any_of(
      stored, [&](const std::string& each) { return is_name_of(each, configuration); });
}

std::vector<std::string> step_names(const Recipe& recipe) {
  std::vector<std::string> names;
  if (recipe.profile) names.emplace_back(profile_step);
  if (recipe.has_lto()) names.emplace_back(recipe.lto == Lto::thin ? thin_lto_step : full_lto_step);
  append(names, recipe.tunings);
  if (recipe.profile && recipe.profile->is_summed) names.emplace_back(sum_step);
  if (recipe.profile && recipe.profile->has_second_round) names.emplace_back(second_round_step);
  if (recipe.bolt) names.emplace_back(bolt_step);
  return names;
}

Recipe recipe_with_steps(const std::vector<std::string>& names) {
  Recipe recipe;
  ProfileSpec spec;
  for (const std::string& name : names) {
    if (name == thin_lto_step || name == full_lto_step) {
      recipe.lto = name == thin_lto_step ? Lto::thin : Lto::full;
    } else if (name == second_round_step) {
      spec.has_second_round = true;
    } else if (name == sum_step) {
      spec.is_summed = true;
    } else if (name == bolt_step) {
      recipe.bolt = true;
    } else if (name != profile_step) {
      recipe.tunings.push_back(name);
    }
  }
  if (has(names, profile_step)) recipe.profile = spec;
  return recipe;
}

}  // namespace pgokit
