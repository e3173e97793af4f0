// The tunings that the search tries. None changes a program's behaviour, its ABI, its hardening or
// the machines that it runs on.
#pragma once

#include <string>
#include <vector>

#include "support/shell.hpp"

namespace pgokit::toolchain {

// A compiler has a tuning if it is given any flags or options here.
struct Tuning {
  std::string name;
  Command gcc;    // for compiles and links
  Command clang;  // for compiles
  Command llvm;   // options of LLVM, for Clang and rustc
  int oldest_llvm = 0;
  bool acts_at_link = false;  // with Clang's LTO, so that trying it costs only a link
  bool sets_level = false;    // an -O option: it changes the code that is instrumented, and links
};

// The most promising first.
const std::vector<Tuning>& all_tunings();

}  // namespace pgokit::toolchain
