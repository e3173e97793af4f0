#include "report/plain_text.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

#include <vector>

namespace pgokit::report {
namespace {

// The length of the control character or non-character that `text` starts with, or 0.
size_t leading_control(std::string_view text) {
  const auto byte = [&](size_t at) { return static_cast<unsigned char>(text[at]); };
  if (std::iscntrl(byte(0)) != 0) return 1;
  if (byte(0) == 0xc2 && byte(1) < 0xa0) return 2;
  return byte(0) == 0xef && byte(1) == 0xbf && byte(2) >= 0xbe ? 3 : 0;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

std::string printable(std::string_view text) {
  const std::string valid = valid_utf8(text);
  std::string result;
  for (std::string_view rest = valid; !rest.empty();) {
    const size_t control = leading_control(rest);
    result += control > 0 ? ' ' : rest.front();
    rest.remove_prefix(std::max<size_t>(control, 1));
  }
  return result;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(printable(text), stream);
  return escaped;
}

std::string shortened(std::string_view text, size_t most) {
  std::vector<size_t> starts;
  for (size_t at = 0; at < text.size(); ++at) {
    if ((text[at] & 0xc0) != 0x80) starts.push_back(at);
  }
  if (starts.size() <= most) return std::string(text);
  const size_t head = most / 3;
  return std::string(text.substr(0, starts[head])) + "…" +
         std::string(text.substr(starts[starts.size() - (most - head - 1)]));
}

}  // namespace pgokit::report
