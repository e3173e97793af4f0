// GCC's counter files and notes.
#include "profile/gcda.hpp"

#include "fuzz/fuzz.hpp"

namespace pgokit::fuzz {

void take(std::string_view input) {
  const fs::path file = written("counts", input);
  if (!input.starts_with("adcg")) {
    profile::read_notes(file);
    return;
  }
  const profile::Gcda counts(file);
  // A few bytes can stand for millions of zeros, whose sum would only use up the time.
  for (const auto& [id, function] : counts.functions()) {
    for (const auto& [kind, counters] : function.counters) {
      if (counters.size() > input.size()) return;
    }
  }
  profile::Gcda sum;
  sum.add(counts, 1);
  sum.add(counts, 1000);
  const std::string bytes = sum.bytes();
  require(profile::Gcda(written("sum", bytes)).bytes() == bytes, "what is written reads back");
}

}  // namespace pgokit::fuzz
