#pragma once

#include "engine/build.hpp"
#include "engine/context.hpp"

namespace pgokit::engine {

// Finds a prebuilt variant's program and libraries, and unpacks it if it is a package.
Build prebuilt(const Variant& variant, const Context& context);

}  // namespace pgokit::engine
