#include "init/build_guesses.hpp"

#include <llvm/ADT/StringRef.h>

#include "builder/build_systems.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::init {
namespace {

// An option with one of these in its name does something other than build more of the project.
const std::vector<std::string> other_purposes = {"cmake",   "no",      "disable", "skip",
                                                 "without", "install", "system",  "use",
                                                 "static",  "test",    "tests"};

}  // namespace

Command switches_for(const std::vector<std::string>& words, const BuildSettings& settings,
                     const fs::path& folder) {
  Command switches;
  for (const auto& [name, argument] :
       builder::system_of(settings).options_that_are_off(settings, folder)) {
    const std::string lower = llvm::StringRef(name).lower();
    const auto is_in_name = [parts = split(lower, "_-")](const std::string& word) {
      return has(parts, word);
    };
    if (std::ranges::any_of(words, is_in_name) &&
        std::ranges::none_of(other_purposes, is_in_name) &&
        !contains(join(settings.args, " "), name))
      switches.push_back(argument);
  }
  return switches;
}

}  // namespace pgokit::init
