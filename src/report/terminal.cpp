#include <llvm/Support/Unicode.h>

#include <algorithm>

#include "report/document.hpp"
#include "report/plain_text.hpp"

namespace pgokit::report {
namespace {

size_t width_of(const std::string& text) {
  const int width = llvm::sys::unicode::columnWidthUTF8(printable(text));
  return width < 0 ? text.size() : width;
}

std::string render(const Paragraph& paragraph) { return printable(paragraph.text) + "\n"; }

std::string render(const Code& code) { return "  " + printable(code.text) + "\n"; }

std::string render(const List& list) {
  std::string text;
  for (const std::string& item : list.items) text += "- " + printable(item) + "\n";
  return text;
}

std::string render(const Table& table) {
  std::vector<Row> rows = table.rows;
  rows.insert(rows.begin(), table.header);
  for (size_t column = 0; column < table.header.size(); ++column) {
    size_t width = 0;
    for (const Row& row : rows) width = std::max(width, width_of(row[column]));
    const bool flush_right = table.is_numeric(column);
    for (Row& row : rows) {
      row[column].insert(flush_right ? 0 : row[column].size(), width - width_of(row[column]), ' ');
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (const std::string& cell : row) text += "  " + printable(cell);
    text.erase(text.find_last_not_of(' ') + 1);
    text += "\n";
  }
  return text;
}

}  // namespace

std::string render_terminal(const Document& document, bool with_details) {
  std::string text;
  for (const Section& section : document) {
    if (section.is_detail && !with_details) continue;
    if (!text.empty()) text += "\n";
    if (!section.title.empty()) text += printable(section.title) + "\n";
    for (const auto& block : section.blocks) {
      text += std::visit([](const auto& each) { return render(each); }, block);
    }
  }
  return text;
}

}  // namespace pgokit::report
