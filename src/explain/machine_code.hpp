// What one x86-64 function does, as far as portability goes.
#pragma once

#include "explain/elf_file.hpp"

namespace pgokit::explain {

struct FunctionCode {
  uint64_t address = 0;
  int level = 1;
  const char* instruction = "";  // one of that level
  bool has_cpuid = false;
  bool has_avx = false;
  bool has_sse = false;              // in the encoding that a compiler gives up once it may use AVX
  bool has_branch = false;           // a conditional one
  bool has_jumped = false;           // or returned, as with a switch's table
  std::vector<uint64_t> calls;       // and jumps to other functions; only direct ones
  std::vector<uint64_t> sure_calls;  // those before any of these
  std::vector<uint64_t> mentions;    // addresses that it reads, writes or takes
};

FunctionCode decode_function(const CodeRange& range);

}  // namespace pgokit::explain
