// A recipe's digest, name and stored spelling.
#include <gmock/gmock.h>

#include <functional>
#include <random>
#include <set>

#include "recipe/names.hpp"

namespace pgokit {
namespace {

// Manifests keep holds under these, so a change would lift every one.
TEST(Recipe, DigestsNeverChange) {
  EXPECT_EQ(Recipe().with_profile().digest(), "09bea60e64f694b8");
  const Recipe whole{.cc = "gcc",
                     .args = {"-DX=1"},
                     .flags = {"-O3"},
                     .compile_edits = {{"*.c", {"-g"}}},
                     .link_edits = {{"tool", {"-s"}, {"a.o"}, {"z"}}},
                     .layout_seed = 2,
                     .profile = ProfileSpec{true, true, {{"a", 4}}, {"b"}},
                     .lto = Lto::full,
                     .tunings = {"inline"},
                     .bolt = true};
  EXPECT_EQ(whole.digest(), "62ac189c1e1c5a62");
}

TEST(Recipe, EveryDifferenceChangesTheDigest) {
  const Recipe pgo = Recipe().with_profile();
  const std::vector<Recipe> recipes = {{},
                                       {.revision = "a"},
                                       {.prebuilt = "a"},
                                       {.program = "a"},
                                       {.cc = "a"},
                                       {.cxx = "a"},
                                       {.args = {"a"}},
                                       {.args = {"a", ""}},
                                       {.args = {"a", "b"}},
                                       {.args = {"b", "a"}},
                                       {.args = {"ab"}},
                                       {.flags = {"a"}},
                                       {.link_flags = {"a"}},
                                       {.compile_edits = {{"a", {"b"}}}},
                                       {.compile_edits = {{"a", {}}, {"b", {}}}},
                                       {.link_edits = {{"a", {"b"}}}},
                                       {.link_edits = {{"a", {}, {"b"}}}},
                                       {.link_edits = {{"a", {}, {}, {"b"}}}},
                                       {.layout_seed = 1},
                                       pgo,
                                       pgo.with_second_round(),
                                       {.profile = ProfileSpec{.is_summed = true}},
                                       {.profile = ProfileSpec{.weights = {{"a", 4}}}},
                                       {.profile = ProfileSpec{.weights = {{"b", 4}}}},
                                       {.profile = ProfileSpec{.withheld = {"a"}}},
                                       {.profile = ProfileSpec{.only = {"a"}}},
                                       {.lto = Lto::thin},
                                       {.lto = Lto::full},
                                       {.lto = Lto::full, .is_only_timed = true},
                                       {.tunings = {"a"}},
                                       {.bolt = true},
                                       {.instrument = Counting::plain},
                                       {.instrument = Counting::atomic},
                                       {.trained = {.profile = "a"}},
                                       {.trained = {.bolt_profile = "a"}},
                                       {.trained = {.counting = Counting::continuous}},
                                       {.trained = {.protect_untrained = false}}};
  std::set<std::string> digests;
  for (const Recipe& recipe : recipes) digests.insert(recipe.digest());
  EXPECT_EQ(digests.size(), recipes.size());
}

TEST(Recipe, TheDigestIgnoresTheOrderOfTuningsAndTheProfilesFolder) {
  EXPECT_EQ((Recipe{.tunings = {"a", "b"}, .trained = {"/one/pgo-1"}}.digest()),
            (Recipe{.tunings = {"b", "a"}, .trained = {"/two/pgo-1"}}.digest()));
}

TEST(Recipe, StepsSurviveTheirStoredSpelling) {
  std::mt19937 random(5);
  for (int round = 0; round < 300; ++round) {
    const auto coin = [&] { return random() % 2 == 0; };
    Recipe recipe{.lto = static_cast<Lto>(random() % 3), .bolt = coin()};
    if (coin()) recipe.profile = ProfileSpec{coin(), coin()};
    for (const char* name : {"inline", "o3", "hot"}) {
      if (coin()) recipe.tunings.emplace_back(name);
    }
    EXPECT_TRUE(recipe_with_steps(step_names(recipe)) == recipe) << name_of(recipe);
  }
}

TEST(Recipe, IsNamedAfterItsSteps) {
  for (const Variant& variant : built_in_variants())
    EXPECT_EQ(name_of(variant.recipe), variant.name);
  EXPECT_EQ(name_of(recipe_with_steps({"pgo", "full-lto", "sum", "o3", "cs"})),
            "cspgo-full-lto+o3+sum");
  EXPECT_EQ(name_of(Recipe().with_layout(1)), "release+relayout");
}

}  // namespace
}  // namespace pgokit
