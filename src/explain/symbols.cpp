#include "explain/symbols.hpp"

#include <llvm/Demangle/Demangle.h>

#include "support/text.hpp"

namespace pgokit::explain {

std::string function_of(std::string_view symbol) {
  const bool is_rust = symbol.starts_with("_ZN") && contains(symbol, "17h");
  const size_t suffix = is_rust ? symbol.find("E.", symbol.rfind("17h")) : symbol.find('.', 1);
  if (suffix != std::string_view::npos) symbol = symbol.substr(0, suffix + (is_rust ? 1 : 0));
  std::string name = llvm::demangle(symbol);
  constexpr size_t hash_length = std::string_view("::h0123456789abcdef").size();
  if (is_rust && name.size() > hash_length && name.rfind("::h") == name.size() - hash_length)
    name.resize(name.size() - hash_length);
  return name;
}

std::string brief_name(const std::string& function) {
  const std::string name = replace_all(function, "operator()", "operator{}");
  std::string outside;
  int depth = 0;
  for (const char letter : name) {
    if (letter == '<' || letter == '(') ++depth;
    if (depth == 0) outside += letter;
    if (letter == '>' || letter == ')') --depth;
  }
  // An operator's own brackets or blanks defeat this, as does Rust's <Type as Trait>.
  if (depth != 0 || !contains(name, "(") || contains(name, "operator ") || name.starts_with('<'))
    return function;
  auto words = split(outside, " ");
  std::erase_if(words, [](auto word) { return word == "const" || word.starts_with('&'); });
  if (words.empty()) return function;
  const std::string_view last = words.back();
  return replace_all(replace_all(last.substr(last.starts_with("::") ? 2 : 0), "::::", "::"),
                     "operator{}", "operator()");
}

}  // namespace pgokit::explain
