#include "bench/result_file.hpp"

namespace pgokit::bench {

Json parse_results(const fs::path& file) {
  const MappedFile mapped(file);
  std::string_view rest = mapped.bytes();
  std::string text;
  text.reserve(rest.size());
  for (bool in_string = false; !rest.empty();) {
    for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
      if (in_string || !rest.starts_with(word)) continue;
      text += "null";
      rest.remove_prefix(word.size());
    }
    const std::string_view piece = rest.substr(0, rest.starts_with('\\') ? 2 : 1);
    if (piece == "\"") in_string = !in_string;
    text += piece;
    rest.remove_prefix(piece.size());
  }
  return Json::parse(text);
}

UsageError unreadable_results(const fs::path& file, const std::string& reason) {
  // The JSON library starts its messages with an id in brackets.
  const size_t start = reason.starts_with('[') ? reason.find("] ") + 2 : 0;
  return {"bad-results", "cannot read " + file.string() + ": " + reason.substr(start),
          "Give the UTF-8 file from hyperfine --export-json or Google Benchmark's "
          "--benchmark_out, or criterion's target/criterion folder."};
}

}  // namespace pgokit::bench
