// From the words of command lines to the settings that they amount to.
#pragma once

#include "model/project.hpp"

namespace pgokit::explain {

// The words, with each option and its separate value together.
std::vector<Command> group_options(const Command& words);

// What an option sets, so that a later one with the same key overrides it: "-O" for -O2, and the
// same for -fplt as for -fno-plt, or for -DX=1 as for -DX:BOOL=0.
std::string key_of(const Command& option);

bool selects_instructions(std::string_view flag);

// With each of `folders`, given as name and path, replaced by its name.
std::string without_paths(std::string text, const Values& folders);

enum class CallKind { compile, link };

// Ends a flag that not every call has.
inline constexpr std::string_view in_some_calls = " (some files)";

// The options that shape the code, sorted; without files, search paths, warnings and overridden
// options.
std::vector<std::string> effective_flags(const std::vector<Command>& calls, CallKind stage,
                                         const Values& folders);

}  // namespace pgokit::explain
