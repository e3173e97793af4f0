// The x86-64 level that binaries need, told apart from code that they choose at run time.
//
// A program that has no way to ask what the processor can do needs every instruction in it. Once
// it can ask, the answer may travel in any variable, so no branch can be cleared of being a guard.
// Then only code that nothing can guard counts: what runs from the entry point before any branch,
// and AVX where the whole binary was compiled for it. That errs towards too low a level.
#pragma once

#include <deque>

#include "explain/elf_file.hpp"
#include "model/build_facts.hpp"

namespace pgokit::explain {

// Of a program and its libraries together, since one may choose among the functions of another.
// Only the members about levels are set.
Requirements instruction_level(const std::deque<ElfFile>& files);

}  // namespace pgokit::explain
