// JSON files of other benchmark tools.
#pragma once

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace pgokit::bench {

// Reads bare NaN and Infinity, which Google Benchmark prints, as null.
Json parse_results(const fs::path& file);

UsageError unreadable_results(const fs::path& file, const std::string& reason);

// Gives `read(json)`, or an error that names the file.
template <typename Read>
auto read_results(const fs::path& file, const Read& read) {
  try {
    return read(parse_results(file));
  } catch (const Json::exception& error) {
    throw unreadable_results(file, error.what());
  }
}

}  // namespace pgokit::bench
