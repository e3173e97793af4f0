#include "recipe/recipe.hpp"

#include <fmt/format.h>

#include "support/digest.hpp"

namespace pgokit {
namespace {

// Skips what is empty, so that a new field leaves the digests of existing recipes as they are.
class FieldDigest {
 public:
  void text(const char* tag, const std::string& value) {
    if (!value.empty()) digest_.add(tag, value);
  }
  void flag(const char* tag, bool value) { text(tag, value ? "yes" : ""); }
  void number(const char* tag, uint32_t value) {
    text(tag, value == 0 ? "" : std::to_string(value));
  }

  template <typename Words>
  void words(const char* tag, const Words& values) {
    for (const auto& value : values) digest_.add(tag, std::string(value));
  }

  std::string hex() const { return digest_.hex(); }

 private:
  Digest digest_;
};

void add_settings(const Recipe& recipe, FieldDigest& digest) {
  digest.text("revision", recipe.revision);
  digest.text("prebuilt", recipe.prebuilt);
  digest.text("program", recipe.program);
  digest.text("cc", recipe.cc);
  digest.text("cxx", recipe.cxx);
  digest.words("argument", recipe.args);
  digest.words("flag", recipe.flags);
  digest.words("link flag", recipe.link_flags);
  for (const CompileEdit& edit : recipe.compile_edits) {
    digest.text("compiles of", edit.files);
    digest.words("their flag", edit.flags);
  }
  for (const LinkEdit& edit : recipe.link_edits) {
    digest.text("link of", edit.program);
    digest.words("its flag", edit.flags);
    digest.words("its object", edit.objects);
    digest.words("its replaced library", edit.replaced);
  }
  digest.number("layout seed", recipe.layout_seed);
}

void add_steps(const Recipe& recipe, FieldDigest& digest) {
  if (const auto& spec = recipe.profile) {
    digest.flag("profile", true);
    digest.flag("second round", spec->has_second_round);
    digest.flag("summed", spec->is_summed);
    for (const auto& [name, factor] : spec->weights)
      digest.text("weight", fmt::format("{} {}", factor, name));
    digest.words("withheld", spec->withheld);
    digest.words("only", spec->only);
  }
  digest.number("lto", static_cast<uint32_t>(recipe.lto));
  // Their order changes no flag.
  std::vector<std::string> tunings = recipe.tunings;
  std::ranges::sort(tunings);
  digest.words("tuning", tunings);
  digest.flag("bolt", recipe.bolt);
}

template <typename Change>
Recipe changed(Recipe recipe, const Change& change) {
  change(recipe);
  return recipe;
}

}  // namespace

std::string Recipe::digest() const {
  FieldDigest digest;
  digest.flag("recipe", true);
  add_settings(*this, digest);
  add_steps(*this, digest);
  digest.number("instrument", instrument ? 1 + static_cast<uint32_t>(*instrument) : 0);
  digest.flag("only timed", is_only_timed);
  digest.text("profile file", trained.profile.filename());
  digest.text("BOLT file", trained.bolt_profile.filename());
  digest.number("counting", static_cast<uint32_t>(trained.counting));
  digest.flag("untrained code is cold", !trained.protect_untrained);
  return digest.hex();
}

Recipe Recipe::with_steps_of(const Recipe& other) const {
  return changed(untrained(), [&](Recipe& recipe) {
    recipe.profile = other.profile;
    recipe.lto = other.lto;
    recipe.tunings = other.tunings;
    recipe.bolt = other.bolt;
  });
}

Recipe Recipe::settings() const {
  return changed(with_steps_of({}), [](Recipe& recipe) { recipe.instrument.reset(); });
}

Recipe Recipe::untrained() const {
  return changed(*this, [](Recipe& recipe) {
    recipe.trained = {};
    recipe.is_only_timed = false;
  });
}

// Without LTO it is the same build. BOLT's profile fits only the build that it was taken from.
Recipe Recipe::only_timed() const {
  return changed(*this, [&](Recipe& recipe) { recipe.is_only_timed = has_lto() && !bolt; });
}

Recipe Recipe::with_profile() const {
  return changed(*this, [&](Recipe& recipe) { recipe.profile = profile.value_or(ProfileSpec()); });
}

Recipe Recipe::with_lto(Lto kind) const {
  return changed(*this, [&](Recipe& recipe) { recipe.lto = kind; });
}

Recipe Recipe::with_tuning(const std::string& name) const {
  return changed(*this, [&](Recipe& recipe) { recipe.tunings.push_back(name); });
}

Recipe Recipe::with_second_round() const {
  return changed(with_profile(), [](Recipe& recipe) { recipe.profile->has_second_round = true; });
}

Recipe Recipe::with_bolt() const {
  return changed(*this, [](Recipe& recipe) { recipe.bolt = true; });
}

Recipe Recipe::with_layout(uint32_t seed) const {
  return changed(*this, [&](Recipe& recipe) { recipe.layout_seed = seed; });
}

}  // namespace pgokit
