// Finds where a program says how long it took, or how fast it went. A faster build says something
// else there, even if the figure is so coarse that every run of the baseline gives the same one.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "support/seconds.hpp"

namespace pgokit::bench {

// Letters and digits, with any decimal point among them.
struct Word {
  std::string_view gap;  // what is between it and the word before
  std::string_view text;
};

// The last word is empty, and has the rest of the line as its gap.
void split_into_words(std::string_view line, std::vector<Word>& words);

struct TimeContext {
  Seconds run_time{};
  bool is_log = false;  // where a time is seldom a result
};

// A duration or a rate, such as "12 ms", "0m0.31s", "elapsed: 0.3" or "81 MB/s".
struct Time {
  size_t words = 1;
  // The run can have measured this of itself. Any other may be a result, such as a journey's time.
  bool may_be_own = false;
};

// The one that starts at `line[index]`. `label` is the word before, unless that was part of a time.
std::optional<Time> time_at(std::span<const Word> line, size_t index, std::string_view label,
                            const TimeContext& context);

}  // namespace pgokit::bench
