// What can be learned of a build from its compiler calls and its binaries.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace pgokit {

// What a machine must have to run a build.
struct Requirements {
  int level = 0;             // of x86-64, from 1 to 4; 0 for other code
  std::string level_reason;  // where the level is above 1
  int dispatched_level = 0;  // a higher one, in code that is chosen at run time
  std::string glibc;         // empty where it is not linked dynamically
  std::string libstdcxx;     // as a GLIBCXX version
};

// Empty where unknown. Paths are cut down, so that builds in different folders compare equal.
struct BuildFacts {
  std::string compiler;
  std::string origin;  // a commit, or a prebuilt file's name
  std::vector<std::string> compile_flags;
  std::vector<std::string> link_flags;
  std::map<std::string, std::string> options;  // those that the run's variants do not all share
  std::vector<std::string> libraries;
  int64_t code_bytes = 0;
  Requirements needs;
  bool is_prebuilt = false;
};

struct BinaryTraits {
  bool instrumented = false;
  bool bolted = false;
  std::string stamp;  // the name of the profile, in a binary that pgokit optimised
  BuildFacts facts;
};

}  // namespace pgokit
