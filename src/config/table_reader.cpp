#include "config/table_reader.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::config {
namespace {

std::string location(const toml::source_region& where) {
  return fmt::format("{}:{}", where.path ? *where.path : "pgo.toml",
                     std::max(where.begin.line, 1U));
}

// A number as it was typed, so that 3.10 does not reach a program as 3.1.
std::string as_written(std::string_view document, const toml::source_region& where) {
  size_t at = document.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  for (unsigned line = 1; line < where.begin.line; ++line) at = document.find('\n', at) + 1;
  for (unsigned column = 1; column < where.begin.column; ++column) {
    while ((document[++at] & 0xC0) == 0x80) {  // columns count code points
    }
  }
  return replace_all(document.substr(at, where.end.column - where.begin.column), "_", "");
}

}  // namespace

UsageError mistake(const toml::source_region& where, const std::string& problem,
                   const std::string& hint) {
  return {"bad-config", location(where) + ": " + problem, hint};
}

TableReader::TableReader(const toml::table& table, std::string title, std::string_view document)
    : table_(&table), title_(std::move(title)), document_(document) {}

void TableReader::allow(const std::vector<std::string>& allowed) const {
  for (const std::string& key : keys()) {
    if (!pgokit::has(allowed, key)) {
      throw mistake_at(key, fmt::format("unknown key '{}' in {}", key, title_),
                       suggest(key, allowed));
    }
  }
}

void TableReader::require(std::string_view key, const std::string& example) const {
  if (!has(key)) {
    throw mistake_at(key, fmt::format("{} needs '{}'", title_, key),
                     fmt::format("Add a line such as: {} = {}", key, example));
  }
}

std::vector<std::string> TableReader::keys() const {
  std::vector<const toml::key*> found;
  for (const auto& [key, value] : *table_) found.push_back(&key);
  std::ranges::sort(found, [](const toml::key* left, const toml::key* right) {
    return left->source().begin < right->source().begin;
  });
  return map_to_vector(found, [](const toml::key* key) { return std::string(key->str()); });
}

std::string TableReader::origin() const { return location(table_->source()); }

UsageError TableReader::mistake_at(std::string_view key, const std::string& problem,
                                   const std::string& hint) const {
  const auto entry = table_->find(key);
  return mistake(entry == table_->end() ? table_->source() : entry->first.source(), problem, hint);
}

UsageError TableReader::wrong_type(std::string_view key, const std::string& wanted,
                                   const std::string& example) const {
  return mistake_at(key, fmt::format("'{}' must be {}", key, wanted),
                    fmt::format("For example: {} = {}", key, example));
}

std::string TableReader::scalar(std::string_view key, const toml::node& node) const {
  if (node.is_floating_point()) return as_written(document_, node.source());
  if (node.is_integer()) return std::to_string(**node.as_integer());
  if (node.is_boolean()) return **node.as_boolean() ? "true" : "false";
  if (!node.is_string()) {
    throw mistake(node.source(), fmt::format("'{}' takes text or a number here", key),
                  "Write one value, in quotes.");
  }
  if ((*node.as_string())->find('\0') != std::string::npos) {
    throw mistake(node.source(), fmt::format("'{}' has a NUL character", key), "Remove it.");
  }
  return **node.as_string();
}

std::string TableReader::text(std::string_view key, const std::string& otherwise) const {
  return has(key) ? scalar(key, table_->at(key)) : otherwise;
}

std::vector<std::string> TableReader::texts(std::string_view key) const {
  if (!has(key)) return {};
  const toml::array* list = table_->at(key).as_array();
  if (list == nullptr) return {text(key)};
  return map_to_vector(*list, [&](const toml::node& item) { return scalar(key, item); });
}

Command TableReader::command(std::string_view key) const {
  if (!has(key)) return {};
  if (!is_text(key)) {
    Command words = texts(key);
    if (!table_->at(key).is_array() || words.empty() || words.front().empty()) {
      throw wrong_type(key, "a program and its arguments", R"(["{program}", "--fast"])");
    }
    return words;
  }
  try {
    return split_command(text(key));
  } catch (const UsageError& error) {
    throw mistake_at(key, error.what(),
                     fmt::format(R"(Write it as a list, such as {} = ["sh", "-c", "a | b"])", key));
  }
}

bool TableReader::flag(std::string_view key, bool otherwise) const {
  if (!has(key)) return otherwise;
  if (!table_->at(key).is_boolean()) throw wrong_type(key, "true or false, unquoted", "true");
  return **table_->at(key).as_boolean();
}

double TableReader::number(std::string_view key, double otherwise, double least,
                           double most) const {
  if (!has(key)) return otherwise;
  const double value = table_->at(key).value_or(std::nan(""));
  if (!(value >= least && value <= most)) {
    throw wrong_type(key, fmt::format("a number from {} to {}", least, most),
                     fmt::format("{}", otherwise));
  }
  return value;
}

int TableReader::whole_number(std::string_view key, int otherwise, int least, int most) const {
  const double value = number(key, otherwise, least, most);
  if (value != std::floor(value))
    throw wrong_type(key, "a whole number", std::to_string(otherwise));
  return static_cast<int>(value);
}

std::optional<Seconds> TableReader::duration(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const auto value = parse_duration(text(key));
  if (!value) throw wrong_type(key, "a positive time in ms, s, m or h", "\"90s\"");
  return value;
}

std::optional<size_t> TableReader::choice(std::string_view key,
                                          const std::vector<std::string>& choices) const {
  if (!has(key)) return std::nullopt;
  const std::string value = text(key);
  const auto found = std::ranges::find(choices, value);
  if (found == choices.end()) {
    throw mistake_at(key, fmt::format("'{}' cannot be '{}'", key, value), suggest(value, choices));
  }
  return found - choices.begin();
}

std::optional<TableReader> TableReader::table(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const toml::table* inner = table_->at(key).as_table();
  if (inner == nullptr) throw wrong_type(key, "a table", R"({ name = "value" })");
  return TableReader(*inner, fmt::format("[{}]", key), document_);
}

std::vector<TableReader> TableReader::tables(std::string_view key) const {
  if (!has(key)) return {};
  const toml::array* list = table_->at(key).as_array();
  if (list == nullptr && table_->at(key).is_table()) return {*table(key)};
  if (list == nullptr || !(list->empty() || list->is_array_of_tables())) {
    throw wrong_type(key, "a list of tables", R"([{ name = "value" }])");
  }
  return map_to_vector(*list, [&](const toml::node& item) {
    return TableReader(*item.as_table(), fmt::format("[[{}]]", key), document_);
  });
}

}  // namespace pgokit::config
