#include "config/toml_document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "support/limits.hpp"
#include "support/text.hpp"

namespace pgokit::config {
namespace {

// Of the string or comment that `text` starts with.
size_t length_of_quoted(std::string_view text) {
  if (text.starts_with('#')) return std::min(text.find('\n'), text.size());
  const bool is_long = text.starts_with(R"(""")") || text.starts_with("'''");
  const std::string_view quote = text.substr(0, is_long ? 3 : 1);
  size_t at = quote.size();
  while (at < text.size() && !text.substr(at).starts_with(quote))
    at += quote[0] == '"' && text[at] == '\\' ? 2 : 1;
  return std::min(is_long ? text.find_first_not_of(quote[0], at) : at + 1, text.size());
}

// toml++ limits nested values. But it overflows the stack on a key such as a.a.a.a, and takes time
// by the square of the number of dotted keys.
void check_dotted_keys(std::string_view text, const fs::path& file) {
  size_t parts = 1;
  size_t dotted = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto refuse = [&](const std::string& problem, const char* hint) {
      const toml::source_index line = 1 + std::count(text.begin(), text.begin() + at, '\n');
      return mistake({{line, 1}, {}, std::make_shared<std::string>(file)}, problem, hint);
    };
    const char letter = text[at];
    if (letter == '=') dotted += parts - 1;
    if (dotted > limit::dots_in_keys) {
      throw refuse(fmt::format("the keys have more than the limit of {} dots", limit::dots_in_keys),
                   "Write such tables in braces, as in matrix = { size = [1, 2] }.");
    }
    if (letter == '"' || letter == '\'' || letter == '#') {
      at += length_of_quoted(text.substr(at)) - 1;
    } else if (letter == '=' || letter == ',' || letter == '\n') {
      parts = 1;
    } else if (letter == '.' && ++parts > limit::nesting) {
      throw refuse(fmt::format("a key has more than the limit of {} parts", limit::nesting),
                   "No setting lies that deep. Put text in quotes.");
    }
  }
}

std::string_view line_of(std::string_view text, size_t number) {
  for (; number > 1 && contains(text, "\n"); --number) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

// toml++ says what it expected. This says what people usually meant.
std::string remedy_for(std::string_view problem, std::string_view line) {
  if (contains(problem, "utf-8")) return "Save the file as UTF-8.";
  if (contains(problem, "escape sequence") || contains(problem, "unicode scalar"))
    return R"(In double quotes a backslash starts an escape. Write 'a\b', in single quotes.)";
  if (contains(problem, "redefine existing table 'workload'"))
    return "Start each workload with [[workload]], in double brackets.";
  if (contains(problem, "redefine")) return "Give each key and table once.";
  if (contains(problem, "TOML_MAX_NESTED_VALUES")) return "No setting lies that deep.";
  for (const char* quote : {"“", "”", "„", "‘", "’"}) {
    if (contains(line, quote))
      return fmt::format(R"(The line has the curly quote {}. Use straight ones: " or '.)", quote);
  }
  if (contains(line, "\u00A0")) return "The line has a no-break space. Type an ordinary one.";
  if (contains(line.substr(0, line.size() - 1), "\r")) return "End lines with LF or CRLF, not CR.";
  if (line.starts_with("```")) return "Remove the Markdown fence.";
  if (contains(problem, "inline table") && contains(problem, "saw '\\"))
    return "Keep a table in braces on one line, or give it a header such as [workload.matrix].";
  return R"(In TOML, text needs quotes, as do "007", "1.2.3" and "90s". A number has a decimal )"
         "point, and a list has commas.";
}

}  // namespace

std::string location(const toml::source_region& where) {
  return fmt::format("{}:{}", where.path ? *where.path : "pgo.toml",
                     std::max(where.begin.line, 1U));
}

UsageError mistake(const toml::source_region& where, const std::string& problem,
                   const std::string& hint) {
  return {ErrorCode::bad_config, location(where) + ": " + problem, hint};
}

TomlDocument::TomlDocument(const fs::path& file) : lines_(1) {
  if (fs::file_size(file) > limit::config_mib * limit::mebibyte) {
    throw UsageError(
        ErrorCode::bad_config,
        fmt::format("{} is larger than the limit of {} MiB", file.string(), limit::config_mib),
        "Check that it is the right file. Keep long inputs in files of their own.");
  }
  const std::string text = read_file(file);
  check_dotted_keys(text, file);
  try {
    top_ = toml::parse(text, file.string());
  } catch (const toml::parse_error& error) {
    throw mistake(error.source(), std::string(error.description()),
                  remedy_for(error.description(), line_of(text, error.source().begin.line)));
  }
  // A byte order mark has no column.
  for (const char byte : std::string_view(text).substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)) {
    if (byte == '\n') {
      lines_.emplace_back();
    } else if ((byte & 0xC0) != 0x80) {
      lines_.back() += byte;
    }
  }
}

std::string TomlDocument::as_typed(const toml::node& number) const {
  const auto& [begin, end, path] = number.source();
  const std::string_view line = lines_.at(begin.line - 1);
  return replace_all(line.substr(begin.column - 1, end.column - begin.column), "_", "");
}

}  // namespace pgokit::config
