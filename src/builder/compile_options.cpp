#include "builder/compile_options.hpp"

#include <algorithm>
#include <array>

#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// Patterns are separated by spaces, and may end in *.
constexpr std::string_view search_options = "-I -isystem -iquote -idirafter";
constexpr std::string_view other_options_with_a_value = "-D -U -include -imacros -isysroot --param";

constexpr std::string_view plain_options =
    "-I* -D* -U* -isystem* -iquote* -idirafter* --sysroot=* --target=* --param=* -nostdinc* "
    "-std=* -stdlib=* -ansi -pedantic* -pthread -pipe -w -W* -Qunused-arguments "
    "-O -O0 -O1 -O2 -O3 -Os -Oz -Og "
    "-g -g0 -g1 -g2 -g3 -ggdb -ggdb1 -ggdb2 -ggdb3 -gdwarf -gdwarf-4 -gdwarf-5 -gline-tables-only "
    "-m64 -m32 -march=* -mtune=* -mcpu=* -mmmx -msse* -mssse3 -mavx* -mbmi* -mfma -mf16c -mpopcnt "
    "-mlzcnt -maes -mpclmul -mcx16 -mno-omit-leaf-frame-pointer -mbranch-protection=*";

// Each also with "no-".
constexpr std::string_view plain_features =
    "PIC pic PIE pie plt common semantic-interposition visibility* exceptions rtti permissive "
    "sized-deallocation threadsafe-statics strict-aliasing strict-overflow wrapv signed-char "
    "unsigned-char delete-null-pointer-checks builtin* math-errno omit-frame-pointer "
    "function-sections data-sections unwind-tables asynchronous-unwind-tables stack-protector* "
    "stack-clash-protection cf-protection* unroll-loops align-* vectorize tree-vectorize "
    "slp-vectorize tree-slp-vectorize if-conversion* crossjumping tree-tail-merge inline-functions "
    "lto jump-tables openmp openmp=libomp debug-prefix-map=* "
    "macro-prefix-map=* file-prefix-map=* diagnostics-color* diagnostics-show-option "
    "color-diagnostics message-length=* template-depth* constexpr-* bracket-depth=*";

constexpr std::string_view lto_options = "-flto -flto=* -ffat-lto-objects";

// The files that these read are pgokit's own, and are part of the plan's digest.
constexpr std::string_view our_late_options =
    "-fprofile-generate* -fcs-profile-generate -fprofile-use=* -fprofile-update=* "
    "-fprofile-correction -fprofile-partial-training -fprofile-prefix-path=* -ftest-coverage "
    "-fno-reorder-blocks-and-partition -frandom-seed=* -Wno-backend-plugin";

bool matches(std::string_view word, std::string_view patterns) {
  return std::ranges::any_of(split(patterns, " "), [&](std::string_view pattern) {
    return pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : word == pattern;
  });
}

bool is_plain(std::string_view word) {
  if (matches(word, "-Wp,* -Wa,* -Wl,*"))
    return matches(word, "-Wp,-D* -Wp,-U*") && !contains(word, ",-M");
  if (!word.starts_with("-f")) return matches(word, plain_options);
  return matches(word.substr(word.starts_with("-fno-") ? 5 : 2), plain_features);
}

// The compiler would read such a file in place of the header, and not say so.
bool is_precompiled(const std::string& header) {
  return fs::exists(header + ".pch") || fs::exists(header + ".gch");
}

class Reader {
 public:
  std::optional<SingleCompile> read(const Command& arguments, const Command& ours) {
    if (!take_all(arguments, false) || !take_all(ours, true) || !stops_at_object_ ||
        compile_.source.empty() || !is_c_or_cxx())
      return std::nullopt;
    if (compile_.object.empty()) compile_.object = compile_.source.stem().string() + ".o";
    if (compile_.object == "-") return std::nullopt;
    if (!wants_depfile_ && (!compile_.depfile.empty() || !compile_.depfile_options.empty()))
      return std::nullopt;
    if (wants_depfile_ && compile_.depfile.empty())
      compile_.depfile = fs::path(compile_.object).replace_extension(".d");
    if (!has(compile_.depfile_options, "-MT") && !has(compile_.depfile_options, "-MQ"))
      append(compile_.depfile_options, {"-MQ", compile_.object});
    return compile_;
  }

 private:
  bool is_c_or_cxx() const {
    return compile_.language.empty()
               ? matches(compile_.source.extension().string(), ".c .cc .cpp .cxx .c++ .C")
               : matches(compile_.language, "c c++");
  }

  bool take_all(const Command& words, bool are_ours) {
    for (size_t at = 0; at < words.size(); ++at) {
      if (at + 1 < words.size() && take_pair(words[at], words[at + 1], are_ours)) {
        ++at;
      } else if (!take(words[at], are_ours)) {
        return false;
      }
    }
    return true;
  }

  bool take_pair(const std::string& option, const std::string& value, bool is_ours) {
    if (option == "-o") {
      compile_.object = value;
    } else if (option == "-MF") {
      compile_.depfile = value;
    } else if (option == "-MT" || option == "-MQ") {
      append(compile_.depfile_options, {option, value});
    } else if (option == "-x" && compile_.source.empty()) {
      compile_.language = value;
    } else if (option == "-mllvm" && is_ours) {
      append(compile_.options, {option, value});
    } else if ((matches(option, search_options) || matches(option, other_options_with_a_value)) &&
               !(option == "-include" && is_precompiled(value))) {
      append(compile_.options, {option, value});
      append(compile_.front_end, {option, value});
    } else {
      return false;
    }
    return true;
  }

  bool take(const std::string& word, bool is_ours) {
    if (word == "-c") {
      stops_at_object_ = true;
    } else if (word == "-MD" || word == "-MMD") {
      wants_depfile_ = true;
    } else if (word == "-MP") {
      compile_.depfile_options.push_back(word);
    } else if (matches(word, lto_options)) {
      compile_.options.push_back(word);
      compile_.has_lto = true;
      compile_.has_fat_objects |= word == "-ffat-lto-objects";
    } else if (is_ours && matches(word, our_late_options)) {
      compile_.options.push_back(word);
    } else if (is_plain(word)) {
      compile_.options.push_back(word);
      compile_.front_end.push_back(word);
    } else if (!matches(word, "-* @*") && compile_.source.empty()) {
      compile_.source = word;
    } else {
      return false;
    }
    return true;
  }

  SingleCompile compile_;
  bool stops_at_object_ = false;
  bool wants_depfile_ = false;
};

}  // namespace

std::optional<SingleCompile> as_single_compile(const Command& arguments, const Command& ours) {
  return Reader().read(arguments, ours);
}

bool are_all_known(Command options) {
  append(options, {"-c", "any.c"});
  return as_single_compile(options, {}).has_value();
}

std::vector<fs::path> include_folders(const SingleCompile& compile) {
  std::vector<fs::path> folders;
  const Command& words = compile.front_end;
  for (size_t at = 0; at < words.size(); ++at) {
    for (const std::string_view option : split(search_options, " ")) {
      if (!words[at].starts_with(option)) continue;
      const bool is_apart = words[at] == option && at + 1 < words.size();
      folders.emplace_back(is_apart ? words[at + 1] : words[at].substr(option.size()));
    }
  }
  return folders;
}

}  // namespace pgokit::builder
