// Which compiles are understood well enough to be cached, or done in two stages. Every option must
// be listed as one that reads and writes no file of its own, and acts the same in both ways.
#pragma once

#include <optional>

#include "support/files.hpp"
#include "support/shell.hpp"

namespace pgokit::builder {

// One C or C++ source to one object.
struct SingleCompile {
  fs::path source;
  fs::path object;
  std::string language;  // of -x, if given
  Command options;       // in order, without the files, -c, -x or those of the depfile
  Command front_end;     // those of them that the unoptimised code can depend on
  fs::path depfile;      // empty if none is wanted
  Command depfile_options;
  bool has_lto = false;
  bool has_fat_objects = false;
};

// Nothing for any other call, or one with an unknown option. `ours` are the variant's flags.
std::optional<SingleCompile> as_single_compile(const Command& arguments, const Command& ours);

bool are_all_known(Command options);

// The folders that its options add to the search for headers.
std::vector<fs::path> include_folders(const SingleCompile& compile);

}  // namespace pgokit::builder
