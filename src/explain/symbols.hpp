#pragma once

#include <string>
#include <string_view>

namespace pgokit::explain {

// One readable name for all the pieces and copies that compilers make of a function, as with
// f.cold, f.isra.0 and f.llvm.123, and without the hash that rustc gives it anew in each build.
std::string function_of(std::string_view symbol);

// Without the return type, template arguments and parameters, which can fill a screen.
std::string brief_name(const std::string& function);

}  // namespace pgokit::explain
