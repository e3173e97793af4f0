#include "support/shell.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit {

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Environment whole_environment() {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string setting = *entry;
    const size_t equals = setting.find('=');
    variables.emplace(setting.substr(0, equals), setting.substr(equals + 1));
  }
  return variables;
}

std::string shell_quote(std::string_view word) {
  const bool plain = std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || contains("_-+=/.,:@%", std::string(1, letter));
  });
  if (plain && !word.empty()) return std::string(word);
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string shell_line(const Command& command) {
  Command quoted;
  for (const std::string& word : command) quoted.push_back(shell_quote(word));
  return join(quoted, " ");
}

Command split_command(std::string_view line) {
  const auto refuse = [&](const std::string& problem, const std::string& hint) {
    return UsageError(ErrorCode::bad_command, "the command `" + std::string(line) + "` " + problem,
                      hint);
  };
  Command words;
  bool in_word = false;
  char quote = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const std::string_view letter = line.substr(at, 1);
    if (quote != '\'' && line.substr(at).starts_with("\\\n")) {
      ++at;
      continue;
    }
    if (quote == 0 && letter == "~" && !in_word) {
      throw refuse("has '~', which only a shell expands",
                   "Write the path in full, or pass --shell sh.");
    }
    if (quote == 0 && contains(" \t\r\n", letter)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const std::string_view next = line.substr(at + 1, 1);
    if (letter[0] == quote) {
      quote = 0;
    } else if (quote == 0 && contains("'\"", letter)) {
      quote = letter[0];
    } else if (letter == "\\" && (quote == 0 || (quote == '"' && contains("\"\\$`", next)))) {
      words.back() += next;
      ++at;
    } else if (quote == 0 && contains("|&;<>()$`*", letter)) {
      throw refuse("has the shell's '" + std::string(letter) + "', and no shell is involved",
                   "Pass --shell sh to run every command through a shell, or quote it.");
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw refuse("has an unclosed quote", "Close the quote.");
  if (words.empty()) throw refuse("is empty", "Name a program to run.");
  return words;
}

}  // namespace pgokit
