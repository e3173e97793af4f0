// pgokit has GCC know functions by their number in a file, so that a checkout can move. But GCC
// then crashes on reading the counts of a thunk, which multiple or virtual inheritance needs. A
// file that has one is therefore compiled with GCC's default, which goes by name, and by path for a
// static function. cmake/module/gcc_launcher.sh does the same where there is no wrapper.
#pragma once

#include "builder/compiler_run.hpp"

namespace pgokit::builder {

// If the command, which gave `result`, has met a thunk, changes it to be run again.
bool switch_to_names_for_thunks(Command& command, const CompilerResult& result);

}  // namespace pgokit::builder
