#pragma once

#include "toolchain/toolchain.hpp"

namespace pgokit::toolchain {

std::unique_ptr<Toolchain> make_rustc(const Compilers& compilers);

}  // namespace pgokit::toolchain
