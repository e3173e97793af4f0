// Which compiler a project builds with when pgo is not there, for its first pgo.toml.
#pragma once

#include <string>

#include "model/project.hpp"

namespace pgokit::init {

// The compiler to try first: the system's default. Empty if the environment or the build system's
// settings name one, or if there is none.
std::string default_compiler(const Project& project);

// The C compiler that goes with a name by which the build called one, if that is not `tried`.
std::optional<std::string> compiler_behind(const std::string& called, const std::string& tried);

// An installed compiler that often optimises better than `cc`; empty if there is none.
std::string promising_compiler(const std::string& cc);

}  // namespace pgokit::init
