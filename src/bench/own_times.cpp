#include "bench/own_times.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "support/text.hpp"

namespace pgokit::bench {
namespace {

// A time is rounded, may be summed over threads, and may start before the timed command does.
constexpr double rounding = 2;
constexpr Seconds slack_in_a_log{1};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_word(char letter) {
  const char lower = static_cast<char>(letter | 0x20);
  return is_digit(letter) || (lower >= 'a' && lower <= 'z') || letter == '_' ||
         static_cast<unsigned char>(letter) >= 0x80;
}

// `names` are in lower case.
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> names) {
  const auto same_letter = [](char letter, char lower) {
    return letter == lower || (letter >= 'A' && letter <= 'Z' && letter + ('a' - 'A') == lower);
  };
  return std::ranges::any_of(names, [&](std::string_view name) {
    return name.size() == word.size() && std::ranges::equal(word, name, same_letter);
  });
}

std::optional<Seconds> unit_named(std::string_view word) {
  if (is_one_of(word, {"s", "sec", "secs", "second", "seconds"})) return Seconds(1);
  if (is_one_of(word, {"ms", "msec", "msecs", "millis", "milliseconds"})) return Seconds(1e-3);
  if (is_one_of(word, {"us", "µs", "μs", "usec", "usecs", "microseconds"})) return Seconds(1e-6);
  if (is_one_of(word, {"ns", "nsec", "nsecs", "nanoseconds"})) return Seconds(1e-9);
  return std::nullopt;
}

// "total_ms" gives "ms".
std::string_view last_part(std::string_view word) { return word.substr(word.rfind('_') + 1); }

bool speaks_of_time(std::string_view word) {
  return is_one_of(last_part(word), {"time", "runtime", "took", "elapsed", "duration"});
}

bool names_a_clock(std::string_view word) {
  return is_one_of(word, {"real", "wall", "user", "sys", "system", "cpu"});
}

// A line that speaks of time is a line of a log, wherever it is printed.
bool is_of_a_log(std::span<const Word> line, const TimeContext& context) {
  return context.is_log || std::ranges::any_of(line, [](const Word& word) {
           return speaks_of_time(word.text) || names_a_clock(word.text) ||
                  is_one_of(word.text, {"done", "finished", "completed", "in"});
         });
}

// Takes the number off the start of `text`.
std::optional<double> take_number(std::string_view& text) {
  const size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parse_number(text.substr(0, end));
  text.remove_prefix(end);
  return number;
}

// How many words, from `first`, make "/s" or "per second".
size_t words_per_second(std::span<const Word> line, size_t first) {
  if (first < line.size() && line[first].gap == "/" && unit_named(line[first].text)) return 1;
  return first + 1 < line.size() && line[first].text == "per" && unit_named(line[first + 1].text)
             ? 2
             : 0;
}

// `joined` is what follows the number within its own word.
std::optional<Time> rate_at(std::span<const Word> line, size_t index, std::string_view joined,
                            const TimeContext& context) {
  std::string_view unit = joined;
  size_t words = 1;
  if (words_per_second(line, index + 1) == 0 && joined.empty() && line[index + 1].gap == " ")
    unit = line[index + words++].text;
  const size_t more = words_per_second(line, index + words);
  if (more == 0) return std::nullopt;
  return Time{words + more, unit.ends_with('B') || is_of_a_log(line, context)};
}

// The unit of a bare number, from the word before it.
std::optional<Seconds> unit_from_label(std::string_view label, const Word& number, bool is_log) {
  if (label.size() < 2 || number.gap.find_first_not_of(" \t:=\")]") != std::string_view::npos)
    return std::nullopt;
  if (const auto unit = unit_named(last_part(label));
      unit && number.gap.find_first_of(":=") != std::string_view::npos)
    return unit;
  if (number.text.find('.') == std::string_view::npos)
    return speaks_of_time(label) ? std::optional(Seconds(1e-3)) : std::nullopt;
  if (speaks_of_time(label) || (is_log && names_a_clock(label))) return Seconds(1);
  return std::nullopt;
}

}  // namespace

void split_into_words(std::string_view line, std::vector<Word>& words) {
  words.clear();
  const char* at = line.data();
  const char* const end = at + line.size();
  for (bool is_last = false; !is_last;) {
    const char* const gap = at;
    while (at != end && !is_in_word(*at)) ++at;
    const char* const start = at;
    while (at != end && (is_in_word(*at) ||
                         (*at == '.' && at + 1 != end && is_digit(at[-1]) && is_digit(at[1]))))
      ++at;
    words.push_back({{gap, start}, {start, at}});
    is_last = start == at;
  }
}

std::optional<Time> time_at(std::span<const Word> line, size_t index, std::string_view label,
                            const TimeContext& context) {
  std::string_view rest = line[index].text;
  if (rest == "inf") return rate_at(line, index, {}, context);  // of a run too short for its clock
  if (rest.empty() || !is_digit(rest.front())) return std::nullopt;
  const Word& next = line[index + 1];
  const auto is_text = [](std::string_view word) { return !word.empty() && !is_digit(word[0]); };
  if (is_digit(rest.back()) && !is_text(label) && !is_text(next.text)) return std::nullopt;

  auto number = take_number(rest);
  Seconds minutes{};
  if (number && rest.size() > 1 && rest[0] == 'm' && is_digit(rest[1])) {
    minutes = Seconds(60 * *number);
    rest.remove_prefix(1);
    number = take_number(rest);
  }
  if (!number) return std::nullopt;
  const auto duration = [&](size_t words, Seconds unit, bool has_slack) {
    const Seconds longest = rounding * context.run_time + (has_slack ? slack_in_a_log : Seconds());
    return Time{words, minutes + *number * unit <= longest};
  };

  // GNU time writes "0.01user".
  if (const auto unit = names_a_clock(rest) || rest == "elapsed" ? Seconds(1) : unit_named(rest))
    return duration(1, *unit, is_of_a_log(line, context));
  if (const auto unit = rest.empty() && next.gap == " " ? unit_named(next.text) : std::nullopt)
    return duration(2, *unit, is_of_a_log(line, context));
  if (const auto rate = rate_at(line, index, rest, context)) return rate;
  const auto unit =
      rest.empty() ? unit_from_label(label, line[index], context.is_log) : std::nullopt;
  if (!unit) return std::nullopt;
  return duration(1, *unit, context.is_log || unit_named(last_part(label)));
}

}  // namespace pgokit::bench
