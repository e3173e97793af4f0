// Applies a recipe's compile and link edits to one call of the compiler.
#pragma once

#include "builder/compiler_call.hpp"
#include "builder/wrapper_plan.hpp"

namespace pgokit::builder {

// Changes the arguments, and adds to the plan's flags. Gives the globs of the edits that matched.
std::vector<std::string> apply_edits(const CompilerCall& call, WrapperPlan& plan,
                                     Command& arguments);

}  // namespace pgokit::builder
