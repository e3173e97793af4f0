#include "report/privacy.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "explain/flags.hpp"
#include "model/json.hpp"
#include "recipe/names.hpp"
#include "report/private_text.hpp"
#include "report/public_values.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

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

// "-Dapi-key:STRING" gives "$api_key".
std::string variable_for(std::string name) {
  name = name.substr(name.find_last_of(" ,") + 1);
  name = name.substr(0, name.find(':')).substr(name.starts_with("-D") ? 2 : 0);
  std::ranges::replace_if(name, [](unsigned char each) { return std::isalnum(each) == 0; }, '_');
  return "$" + name.erase(0, name.find_first_not_of('_'));
}

}  // namespace

std::vector<std::string> settings_of(const std::vector<VariantRecord>& variants) {
  std::vector<std::string> settings;
  for (const VariantRecord& variant : variants) {
    append(settings, variant.facts.compile_flags);
    append(settings, variant.facts.link_flags);
    for (const auto& [name, value] : variant.facts.options)
      settings.push_back(fmt::format("{}={}", name, value));
  }
  for (std::string& setting : settings) setting = replace_all(setting, explain::in_some_calls, "");
  return settings;
}

Redactor::Redactor(const std::vector<PrivateWord>& words) {
  for (const auto& [text, stand_in] : words) {
    if (text.empty() || is_our_word(text) || (stand_in.starts_with('$') && is_version(text)))
      continue;
    // Of two for one text the first counts, but a path from the project's folder is the most use.
    std::string& known = words_[text.front()][text];
    if (known.empty() || stand_in == ".") known = stand_in;
  }
}

Redactor::Redactor(const std::vector<PrivateWord>& words, const Run& run)
    : Redactor(words_for(run, words)) {
  learn(settings_of(run.variants));
  for (const Measurement& measurement : run.measurements) {
    for (const auto& [axis, value] : measurement.cell) axes_[axis].insert(value);
  }
  keep_distinct(map_to_vector(run.variants, &VariantRecord::name));
  keep_distinct(map_to_vector(run.measurements, &Measurement::configuration));
  for (const auto& [axis, values] : axes_) keep_distinct({values.begin(), values.end()});
}

void Redactor::learn(const std::vector<std::string>& settings) {
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) continue;
    const std::string name = setting.substr(0, equals);
    const std::string value = setting.substr(equals + 1);
    if (is_public_value(name.substr(name.rfind(' ') + 1), value)) continue;
    const std::string clean = masked(name);
    words_[setting.front()][setting] = clean + "=" + numbered(variable_for(clean), value);
  }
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
  learn(output.settings);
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
    if (name == "options" && value.is_object()) {
      for (auto& [option, setting] : value.get_ref<Json::object_t&>()) {
        const std::string whole = masked(option + "=" + setting.get<std::string>());
        clean[name][masked(option)] = whole.substr(whole.find('=') + 1);
      }
      if (!value.empty()) continue;
    }
    if (!fixed_keys.contains(name)) redact(value);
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
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const auto [length, stand_in] = private_part(text, at);
    result += length == 0 ? text.substr(at, 1) : stand_in;
    at += std::max<size_t>(length, 1);
  }
  return result;
}

Redactor::Replacement Redactor::private_part(std::string_view text, size_t at) {
  const std::string_view home = text[at] == '/' ? home_at(text, at) : "";
  for (const auto& [word, stand_in] : words_[text[at]]) {
    if (word.size() >= home.size() && is_at(text, at, word)) return {word.size(), stand_in};
  }
  if (!home.empty()) return {home.size(), numbered("~user", home)};

  const std::string name(text[at] == '=' ? assigned_name(text, at) : "");
  if (name.empty()) return {};
  const std::string_view rest = text.substr(at + 1);
  const auto is_here = [&](const std::string& value) { return rest.starts_with(value); };
  std::string_view value = first_word(rest);
  if (is_public_value(name, value) ||
      (axes_.contains(name) && std::ranges::any_of(axes_[name], is_here)))
    return {};
  // In 'NAME=a b' the value may be all of the rest.
  if (const size_t start = at - name.size();
      start > 0 && contains("'\"", text.substr(start - 1, 1)))
    value = rest.substr(0, rest.find(text[start - 1], value.size()));
  return {1 + value.size(), "=" + numbered(variable_for(masked(name)), value)};
}

// Word by word, since quoting can split a private word. What was bare stays so, for ~ and $NAME to
// expand when the line is pasted.
std::string Redactor::masked_command(const std::string& line) {
  const auto masked_word = [&](const std::string& word) {
    const std::string clean = masked(word);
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
