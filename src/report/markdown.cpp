// GitHub-flavoured Markdown, as release notes take it.
#include "report/document.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

std::string escape(const std::string& text) {
  const auto is_word_letter = [&](size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string escaped;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view letter(&text[at], 1);
    const bool inside_word = letter == "_" && is_word_letter(at - 1) && is_word_letter(at + 1);
    const bool starts_list = at == 0 && contains("-+=", letter) && !is_word_letter(1);
    if (letter == "<") {
      escaped += "&lt;";
    } else if (std::iscntrl(static_cast<unsigned char>(text[at])) != 0) {
      escaped += ' ';
    } else {
      if ((contains("\\`*_[]>|~&#$", letter) && !inside_word) || starts_list) escaped += '\\';
      escaped += letter;
    }
  }
  return escaped;
}

std::string render(const Paragraph& paragraph) { return escape(paragraph.text) + "\n"; }

std::string render(const List& list) {
  std::string text;
  for (const std::string& item : list.items) text += "- " + escape(item) + "\n";
  return text;
}

std::string render(const Row& row) {
  std::string text = "|";
  for (const std::string& cell : row) text += " " + escape(cell) + " |";
  return text + "\n";
}

std::string render(const Table& table) {
  std::string text = render(table.header) + "|";
  for (size_t column = 0; column < table.header.size(); ++column) {
    text += table.is_numeric(column) ? "--:|" : "---|";
  }
  text += "\n";
  for (const Row& row : table.rows) text += render(row);
  return text;
}

}  // namespace

std::string render_markdown(const Document& document) {
  std::string text;
  for (const Section& section : document) {
    // Only the first title can hold a user's text, and it is never a detail.
    if (section.is_detail) {
      text += "<details><summary>" + section.title + "</summary>\n\n";
    } else if (!section.title.empty()) {
      text += (text.empty() ? "## " : "### ") + escape(section.title) + "\n\n";
    }
    for (const auto& block : section.blocks) {
      text += std::visit([](const auto& each) { return render(each); }, block) + "\n";
    }
    if (section.is_detail) text += "</details>\n\n";
  }
  if (!text.empty()) text.pop_back();
  return text;
}

}  // namespace pgokit::report
