// What one call of a GCC-style compiler driver is for.
#pragma once

#include "support/files.hpp"
#include "support/shell.hpp"

namespace pgokit::builder {

struct CompilerCall {
  bool compiles = false;  // C or C++, to code
  bool links = false;     // a program or shared library
  bool is_probe = false;  // a build system's test of the compiler
  fs::path output;        // as given; empty if the driver chooses
  std::vector<fs::path> sources;
};

// With each @FILE replaced by its words.
Command with_response_files(const Command& arguments);

// Whether the next word is this option's value.
bool takes_a_value(std::string_view option);

// Those that choose the word size, the processor family or the C library, fit for any folder.
Command target_options(const Command& arguments);

CompilerCall classify(const Command& arguments, const fs::path& directory);

}  // namespace pgokit::builder
