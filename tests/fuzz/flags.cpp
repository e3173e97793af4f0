// The settings that command lines amount to.
#include "explain/flags.hpp"

#include "fuzz/fuzz.hpp"
#include "support/collections.hpp"

namespace pgokit::fuzz {

void take(std::string_view input) {
  const Command words = arguments_in(input);
  Command regrouped;
  for (const Command& option : explain::group_options(words)) {
    explain::key_of(option);
    explain::selects_instructions(option.front());
    append(regrouped, option);
  }
  require(regrouped == words, "grouping keeps every word");
  for (const auto stage : {explain::CallKind::compile, explain::CallKind::link})
    explain::effective_flags({words, {"-O2"}}, stage, {{"{source}", "/src"}});
}

}  // namespace pgokit::fuzz
