#include "report/document.hpp"

#include <algorithm>

namespace pgokit::report {

bool Table::is_numeric(size_t column) const {
  return column > 0 && std::ranges::all_of(rows, [&](const Row& row) {
           return row[column].empty() || row[column].find_first_of("0123456789+-") == 0;
         });
}

Document folded(Document document) {
  for (Section& section : document) section.is_detail = true;
  return document;
}

void for_each_text(Document& document, const std::function<void(std::string&)>& change) {
  struct Visitor {
    const std::function<void(std::string&)>& change;

    void operator()(Paragraph& paragraph) const { change(paragraph.text); }
    void operator()(Code& code) const { change(code.text); }
    void operator()(List& list) const { std::ranges::for_each(list.items, change); }
    void operator()(Table& table) const {
      std::ranges::for_each(table.header, change);
      for (Row& row : table.rows) std::ranges::for_each(row, change);
    }
  };
  for (Section& section : document) {
    change(section.title);
    for (auto& block : section.blocks) std::visit(Visitor{change}, block);
  }
}

}  // namespace pgokit::report
