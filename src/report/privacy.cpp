#include "report/privacy.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "model/json.hpp"
#include "recipe/names.hpp"
#include "report/private_text.hpp"
#include "store/private_words.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

constexpr std::array words_before_a_command = {"-c",   "time", "!",     "{",     "if", "then",
                                               "elif", "else", "while", "until", "do"};

// These hold pgokit's vocabulary, which figures and scripts depend on, and never a user's text.
const std::set<std::string> fixed_keys = {"activity", "better",   "code",  "commit",
                                          "cpu",      "governor", "kind",  "method",
                                          "outcome",  "started",  "steps", "verdict"};

// A user may be called `release` or `build`. Masking that would be what gives it away.
bool is_our_word(const std::string& word) {
  return built_in_variant(word) != nullptr ||
         has(std::array{instrumented_variant, "run", "bench", "build", "import", "crossval",
                        "command", "markdown", "pgokit", "Release", "RelWithDebInfo"},
             word);
}

// Such as 12.2.0, which compilers and libraries share with a variable. Not an IP address.
bool is_version(std::string_view value) {
  const auto dots = std::ranges::count(value, '.');
  return (dots == 1 || dots == 2) &&
         value.find_first_not_of("0123456789.") == std::string_view::npos;
}

// A switch or a count of threads is what is being compared, and tells nothing of its owner.
bool is_harmless(std::string_view value) {
  return value.empty() || value.starts_with('$') ||
         (value.starts_with('{') && value.find_first_of("}\":") == value.size() - 1) ||
         (value.size() <= 3 && parse_number(value)) || is_version(value) ||
         has(std::array{"ON", "OFF", "on", "off", "true", "false"}, value);
}

// The names under which the project publishes itself stay, though a CI service's variables may
// repeat them.
std::vector<PrivateWord> words_for(const Run& run, const std::vector<PrivateWord>& more) {
  std::set<std::string> titles = {run.project};
  if (run.kind == RunKind::project || run.kind == RunKind::crossval) {
    for (const VariantRecord& variant : run.variants) titles.insert(variant.name);
    for (const Measurement& measurement : run.measurements) titles.insert(measurement.workload);
  }
  std::vector<PrivateWord> words = run.private_words;
  append(words, more);
  std::erase_if(words, [&](const PrivateWord& word) {
    return word.stand_in.starts_with('$') && titles.contains(word.text);
  });
  return words;
}

}  // namespace

Redactor::Redactor(const std::vector<PrivateWord>& words) {
  // In this order, a word comes before any that it starts with.
  std::map<std::string, std::string, std::greater<>> stand_ins;
  for (const auto& [text, stand_in] : words) {
    // Of two for one text the first counts, but a path from the project's folder is the most use.
    if (!stand_ins.contains(text) || stand_in == ".") stand_ins[text] = stand_in;
  }
  for (const auto& [text, stand_in] : stand_ins) {
    if (text.empty() || is_our_word(text) || (stand_in.starts_with('$') && is_version(text)))
      continue;
    words_[text.front()].push_back({text, stand_in});
  }
}

Redactor::Redactor(const std::vector<PrivateWord>& words, const Run& run)
    : Redactor(words_for(run, words)) {
  is_for_a_run_ = true;
  std::map<std::string, std::vector<std::string>> axes;
  for (const Measurement& measurement : run.measurements) {
    for (const auto& [axis, value] : measurement.cell) {
      axes_.insert(axis);
      axes[axis].push_back(value);
    }
  }
  keep_distinct(map_to_vector(run.variants, &VariantRecord::name));
  keep_distinct(map_to_vector(run.measurements, &Measurement::configuration));
  for (const auto& [axis, values] : axes) keep_distinct(values);
}

void Redactor::redact(Run& run) {
  const auto redacted_copy = [&]<typename Stored>(const Stored& stored) {
    Json json = stored;
    redact(json);
    return json.get<Stored>();
  };
  run.private_words.clear();
  const std::string command = masked_command(std::exchange(run.command, {}));
  Run clean = redacted_copy(run);
  clean.command = command;
  clean.id = run.id;
  for (Measurement& measurement : run.measurements) {
    for (Series& series : measurement.series) {
      redact(series.variant);
      for (Sample& sample : series.samples) {
        for (Metric& metric : sample.metrics) {
          redact(metric.name);
          redact(metric.unit);
        }
      }
    }
    clean.measurements.emplace_back(redacted_copy(measurement)).series =
        std::move(measurement.series);
  }
  run = std::move(clean);
}

void Redactor::redact(Output& output) {
  for_each_text(output.document, [&](std::string& text) { redact(text); });
  redact(output.json);
}

void Redactor::redact(Json& json) {
  if (json.is_string()) redact(json.get_ref<std::string&>());
  if (json.is_array()) {
    for (Json& each : json) redact(each);
  }
  if (!json.is_object()) return;
  Json clean = Json::object();
  for (auto& [name, value] : json.get_ref<Json::object_t&>()) {
    // A build option may have such a name too.
    const bool has_path = value.is_string() && contains(value.get_ref<std::string&>(), "/");
    if (!fixed_keys.contains(name) || has_path) redact(value);
    std::string key = name;
    // A key of ours is one plain word.
    if (key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != std::string::npos) redact(key);
    clean[key] = std::move(value);
  }
  json = std::move(clean);
}

void Redactor::redact(std::string& text) {
  const auto [entry, is_new] = redacted_.try_emplace(text);
  if (is_new) entry->second = masked(text);
  text = entry->second;
}

std::string Redactor::masked(std::string_view text) {
  return without_words(without_assignments(text));
}

std::string Redactor::without_assignments(std::string_view text) {
  std::string result;
  bool follows_env = false;  // with only options and assignments since
  bool starts_command = true;
  for (size_t at = 0; at < text.size();) {
    if (const std::string_view letter = text.substr(at, 1); contains(word_ends, letter)) {
      starts_command = starts_command || contains(";&|([`\n", letter);
      result += text[at++];
      continue;
    }
    size_t end = std::min(text.find_first_of(word_ends, at), text.size());
    const std::string_view word = text.substr(at, end - at);
    const std::string_view name = assigned_name(word);
    if (name.empty()) {
      follows_env = has(std::array{"env", "export", "sudo"}, word) || word.ends_with("/env") ||
                    (follows_env && word.starts_with('-'));
      starts_command = has(words_before_a_command, word) || (starts_command && word == "-p");
      result += word;
      at = end;
      continue;
    }
    const size_t start = at + name.size() + 1;
    const bool is_quoted = follows_env && contains("'\"", text.substr(at - 1, 1));
    end = is_quoted ? std::min(text.find(text[at - 1], start), text.size())
                    : end_of_word(text, start);
    const std::string_view value = text.substr(start, end - start);
    const bool is_capitals =
        std::ranges::none_of(name, [](unsigned char each) { return std::islower(each) != 0; });
    const bool leads_command = end < text.size() && !value.ends_with(',') &&
                               (starts_command || (is_capitals && is_for_a_run_));
    const std::string stand_in = "$" + std::string(name);
    // Sentences quote commands, with nothing to show where they start.
    const bool is_known = numbers_.contains(stand_in) && numbers_.at(stand_in).contains(value);
    result += text.substr(at, start - at);
    at = start;
    if (!follows_env && !leads_command && !is_known) continue;
    const bool is_kept = is_harmless(value) || store::is_public_variable(name) ||
                         (!follows_env && !is_known && axes_.contains(name));
    result += is_kept ? without_assignments(value) : numbered(stand_in, value);
    at = end;
  }
  return result;
}

std::string Redactor::without_words(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const PrivateWord* word = nullptr;
    if (const auto list = words_.find(text[at]); list != words_.end())
      word =
          find_by(list->second, [&](const auto& each) { return is_at(text, at, each.text); }, true);
    const std::string_view home = text[at] == '/' ? home_at(text, at) : "";
    if (word != nullptr && word->text.size() >= home.size()) {
      result += word->stand_in;
      at += word->text.size();
    } else if (!home.empty()) {
      result += numbered("~user", home);
      at += home.size();
    } else {
      result += text[at++];
    }
  }
  return result;
}

// Word by word, since quoting can split a private word. What was bare stays so, for ~ and $NAME to
// expand when the line is pasted.
std::string Redactor::masked_command(const std::string& line) {
  const auto masked_word = [&](const std::string& word) {
    // The value of --option=value may be a command of its own.
    const size_t value = word.starts_with("--") ? word.find('=') + 1 : 0;
    const std::string clean =
        without_words(word.substr(0, value) + without_assignments(word.substr(value)));
    return shell_quote(word) == word && !contains(clean, "<") ? clean : shell_quote(clean);
  };
  try {
    return join(map_to_vector(split_command(line), masked_word), " ");
  } catch (const UsageError&) {
    return masked(line);
  }
}

void Redactor::keep_distinct(const std::vector<std::string>& names) {
  std::set<std::string> taken;
  for (const std::string& name : names) {
    if (redacted_.contains(name)) continue;
    const std::string clean = masked(name);
    std::string distinct = clean;
    for (size_t number = 2; !taken.insert(distinct).second; ++number)
      distinct = fmt::format("{} ({})", clean, number);
    redacted_[name] = distinct;
  }
}

// `stand_in` for the first text that it stands in for, then `stand_in`_2 and so on.
std::string Redactor::numbered(const std::string& stand_in, std::string_view text) {
  auto& numbers = numbers_[stand_in];
  const size_t number = numbers.try_emplace(std::string(text), numbers.size() + 1).first->second;
  return number == 1 ? stand_in : fmt::format("{}_{}", stand_in, number);
}

}  // namespace pgokit::report
