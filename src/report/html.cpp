// One page that needs no script, and nothing from elsewhere.
#include "report/charts.hpp"
#include "report/drawing.hpp"
#include "report/template.hpp"

namespace pgokit::report {
namespace {

std::string render(const Paragraph& paragraph) {
  return fill("text.html", {{paragraph.is_headline ? "headline" : "paragraph", paragraph.text}});
}

std::string render(const Code& code) { return fill("text.html", {{"code", code.text}}); }

std::string render(const List& list) {
  return fill("text.html", {{"is_list", !list.items.empty()}, {"items", list.items}});
}

// Row by row, since a template's values take many times the room of its text.
std::string render(const Table& table) {
  std::vector<bool> is_numeric;
  for (size_t column = 0; column < table.header.size(); ++column)
    is_numeric.push_back(table.is_numeric(column));
  const auto render_row = [&](const Row& row, const char* tag) {
    Json cells = Json::array();
    for (size_t column = 0; column < row.size(); ++column)
      cells.push_back({{"text", row[column]}, {"is_numeric", bool(is_numeric[column])}});
    return fill("row.html", {{"tag", tag}, {"cells", std::move(cells)}});
  };
  std::string rows;
  for (const Row& row : table.rows) rows += render_row(row, "td");
  return fill("table.html", {{"header", render_row(table.header, "th")}, {"rows", rows}});
}

std::string body_of(const Panel& panel) {
  std::string blocks;
  bool has_table = false;
  for (const auto& block : panel.section.blocks) {
    has_table = has_table || std::holds_alternative<Table>(block);
    blocks += std::visit([](const auto& each) { return render(each); }, block);
  }
  std::string charts;
  for (const Chart& chart : panel.charts)
    charts += std::visit([](const auto& each) { return draw(each); }, chart);
  return has_table ? charts + blocks : blocks + charts;
}

}  // namespace

void add_sections(Page& page, Document document) {
  for (Section& section : document) page.push_back({std::move(section), {}});
}

std::string render_html(const Page& page) {
  const std::string title =
      page.empty() || page.front().section.title.empty() ? "pgokit" : page.front().section.title;
  Json values = {{"page_title", title}, {"style", fill("page.css", {})}};
  for (size_t index = 0; index < page.size(); ++index) {
    const Section& section = page[index].section;
    if (index == 0) {
      values["opening"] = body_of(page.front());
      continue;
    }
    const bool has_title = !section.title.empty();
    values["panels"].push_back({{"id", index},
                                {"title", has_title ? Json(section.title) : Json()},
                                {"is_folded", has_title && section.is_detail},
                                {"body", body_of(page[index])}});
    if (!page[index].charts.empty())
      values["links"].push_back({{"id", index}, {"title", section.title}});
  }
  return fill("page.html", values);
}

}  // namespace pgokit::report
