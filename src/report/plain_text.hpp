// Users' text, made fit to be shown as text.
#pragma once

#include <string>
#include <string_view>

namespace pgokit::report {

std::string valid_utf8(std::string_view text);

// Valid UTF-8 with a blank for anything that moves a cursor, breaks a line or is illegal in XML.
std::string printable(std::string_view text);

// Printable, for an element or attribute of HTML or SVG.
std::string escape_markup(std::string_view text);

// At most `most` characters. The middle goes, since names tend to differ at their ends.
std::string shortened(std::string_view text, size_t most);

}  // namespace pgokit::report
