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

}  // namespace pgokit::explain
