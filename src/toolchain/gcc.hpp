#pragma once

#include "toolchain/toolchain.hpp"

namespace pgokit::toolchain {

std::unique_ptr<Toolchain> make_gcc(const Compilers& compilers);

}  // namespace pgokit::toolchain
