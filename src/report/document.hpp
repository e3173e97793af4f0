// What a report says, before any format. All its strings are plain text; each format escapes them.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace pgokit::report {

using Row = std::vector<std::string>;

struct Paragraph {
  std::string text;
  bool is_headline = false;
};

// A command to paste.
struct Code {
  std::string text;
};

struct List {
  std::vector<std::string> items;
};

struct Table {
  Row header;
  std::vector<Row> rows;

  // Such a column is set flush right.
  bool is_numeric(size_t column) const;
};

struct Section {
  std::string title;
  std::vector<std::variant<Paragraph, List, Table, Code>> blocks;
  bool is_detail = false;  // folded, or left out unless asked for
};

using Document = std::vector<Section>;

// With every section a detail.
Document folded(Document document);

void for_each_text(Document& document, const std::function<void(std::string&)>& change);

std::string render_terminal(const Document& document, bool with_details);
std::string render_markdown(const Document& document);

}  // namespace pgokit::report
