#include "report/public_values.hpp"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

#include "store/private_words.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

llvm::Regex whole(const std::string& pattern) {
  return {"^(" + pattern + ")$", llvm::Regex::IgnoreCase};
}

// These are what is being compared, and tell nothing of their owner.
bool is_harmless(std::string_view value) {
  static const llvm::Regex harmless = whole(
      R"((on|off|true|false|yes|no|none|auto|default|enabled?|disabled?|static|shared)?)"
      R"(|debug|release|relwithdebinfo|minsizerel|debugoptimized|C|C\.UTF-8)"
      R"(|-?[0-9]{1,3}([kmg]i?b?)?|[1-9]0+|1024|2048|4096|8192|16384|32768|65536)"
      R"(|\{[[:alnum:]_-]+\}(/[[:alnum:]_./+-]*)?)");  // a placeholder, or a path in the project
  return harmless.match(value) || is_version(value);
}

// Their values name a compiler, or are keywords of a compiler's.
bool is_about_the_compiler(std::string_view name) {
  static const llvm::Regex known = whole(
      R"((-D)?(cc|cxx|CMAKE_(C|CXX)_COMPILER|(c|cpp)_std)|feature|--(target|edition|icf))"
      R"(|-(std|stdlib|m(arch|tune|cpu|fpu|fpmath|abi|cmodel))|-Wl,--(icf|hash-style|sort-section))"
      R"(|-f(lto|use-ld|visibility|(no-)?sanitize|fp-contract|cf-protection|tls-model|openmp))"
      R"(|-f(profile-update|vect-cost-model|trivial-auto-var-init))"
      R"(|-C(lto|opt-level|panic|strip|target-cpu|target-feature))");
  return known.match(name) || store::is_public_variable(name);
}

bool is_list_of_public_flags(std::string_view name, std::string_view value) {
  static const llvm::Regex list = whole(".*(flags|args)([_:].*)?");
  return list.match(name) && std::ranges::all_of(split(value, " "), [](std::string_view flag) {
           const size_t equals = flag.find('=');
           if (contains(flag.substr(0, equals), "/")) return false;
           if (equals == std::string_view::npos) return flag.starts_with('-') || is_harmless(flag);
           return is_public_value(flag.substr(0, equals), flag.substr(equals + 1));
         });
}

}  // namespace

bool is_version(std::string_view text) {
  static const llvm::Regex version = whole(R"([0-9]{1,3}(\.[0-9]{1,3}){1,2})");
  return version.match(text);
}

bool is_public_value(std::string_view name, std::string_view value) {
  return is_harmless(llvm::StringRef(value).trim("\\\"'")) || is_about_the_compiler(name) ||
         is_list_of_public_flags(name, value);
}

}  // namespace pgokit::report
