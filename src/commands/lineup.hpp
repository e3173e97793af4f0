// Which variants a comparison of the project times, and what for.
#pragma once

#include "choice/catalog.hpp"

namespace pgokit::commands {

enum class Role {
  contender,    // the verdict may be on it
  step,         // shows what a part of a contender's recipe gives
  information,  // the instrumented build
};

struct Entry {
  std::string name;
  Role role = Role::contender;
};

struct Lineup {
  std::vector<Entry> entries;  // the baseline first
  std::string subject;         // what the verdict is on; empty for the best contender
};

// The chosen variant and the contender; or else `pgo`, if there is or will be a profile.
std::vector<Variant> usual_subjects(const choice::Catalog& catalog, bool has_profile);

// The subjects, after the simpler builds that show what each step gives, and the user's variants.
Lineup lineup_around(const std::vector<Variant>& subjects, const Project& project,
                     const engine::Toolchains& toolchains, bool has_profile);

// For --variants.
Lineup lineup_of(const std::vector<std::string>& names, const Project& project);

}  // namespace pgokit::commands
