#include "explain/flags.hpp"

#include <set>

#include "builder/compiler_call.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::explain {
namespace {

using Words = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Words starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

bool is_noise(const std::string& flag, CallKind stage) {
  if (!flag.starts_with('-')) {
    const bool is_library = flag.ends_with(".a") || flag.ends_with(".so") || contains(flag, ".so.");
    return stage == CallKind::compile || !is_library;
  }
  if (stage == CallKind::compile && starts_with_any(flag, {"-l", "-Wl,", "-Xlinker"})) return true;
  if (stage == CallKind::link && starts_with_any(flag, {"-D", "-U", "-std="})) return true;
  if (flag.starts_with("-W") && !starts_with_any(flag, {"-Wl,", "-Wa,", "-Wp,"})) return true;
  return has(Words{"-c", "-w", "-v", "-pipe", "-", "--", "--test"}, flag) ||
         starts_with_any(flag, {"-o",
                                "-M",
                                "-I",
                                "-L",
                                "-x",
                                "-isystem",
                                "-iquote",
                                "-idirafter",
                                "-pedantic",
                                "-fdiagnostics-",
                                "-fcolor-diagnostics",
                                "-Wl,-rpath",
                                "-Wl,--dependency-file",
                                "-Wl,-soname",
                                "--crate-",
                                "--out-dir",
                                "--emit",
                                "--error-format",
                                "--json",
                                "--extern",
                                "--cap-lints",
                                "--check-cfg",
                                "--diagnostic-width",
                                "--warn",
                                "--allow",
                                "--deny",
                                "-Cmetadata",
                                "-Cextra-filename",
                                "-Cincremental",
                                "-Clinker="});
}

// Spelt one way, whether its value was separate or not.
std::string spelling_of(const Command& option) {
  if (!option.front().starts_with('-')) return join(option, " ");
  return join(option, option.front().size() == 2 ? "" : " ");
}

}  // namespace

std::vector<Command> group_options(const Command& words) {
  std::vector<Command> options;
  bool takes_value = false;
  for (const std::string& word : words) {
    const Command* last = options.empty() ? nullptr : &options.back();
    const bool follows_long_option = last != nullptr && last->size() == 1 &&
                                     last->front().starts_with("--") &&
                                     !contains(last->front(), "=") && !word.starts_with('-') &&
                                     (!contains(word, "=") || last->front().ends_with("cfg") ||
                                      has(Words{"--extern", "--config"}, last->front()));
    if (takes_value || follows_long_option) {
      options.back().push_back(word);
      takes_value = false;
    } else {
      options.push_back({word});
      // The last are those of CMake and rustc.
      takes_value = builder::takes_a_value(word) || word.starts_with("-X") ||
                    has(Words{"-C", "-F", "-G", "-Z"}, word);
    }
  }
  return options;
}

std::string key_of(const Command& option) {
  std::string flag = spelling_of(option);
  if (flag.starts_with("-O")) return "-O";
  // These add up.
  if (starts_with_any(flag, {"-Wl,", "-Wa,", "-Wp,", "-X", "--cfg", "-Clink-arg", "-Cllvm-args",
                             "-Ctarget-feature", "-fsanitize", "-ffile-prefix-map"})) {
    return flag;
  }
  if (flag.starts_with("-U")) flag[1] = 'D';
  if (starts_with_any(flag, {"-fno-", "-mno-"})) flag.erase(2, 3);
  return flag.substr(0, flag.find_first_of(flag.starts_with("-D") ? ":=" : "="));
}

bool selects_instructions(std::string_view flag) {
  return starts_with_any(flag, {"-m", "-Ctarget-cpu", "-Ctarget-feature"}) &&
         !starts_with_any(flag, {"-mllvm", "-mtune"});
}

std::string without_paths(std::string text, const Values& folders) {
  for (const auto& [name, path] : folders) text = replace_all(text, path, "{" + name + "}");
  return text;
}

std::vector<std::string> effective_flags(const std::vector<Command>& calls, CallKind stage,
                                         const Values& folders) {
  std::map<std::string, size_t> uses;
  for (const Command& call : calls) {
    std::map<std::string, std::string> settings;
    for (const Command& option : group_options(call)) {
      const std::string flag = spelling_of(option);
      if (is_noise(flag, stage)) continue;
      const bool is_file = !flag.starts_with('-');
      settings[key_of(option)] = is_file ? fs::path(flag).filename().string() : flag;
    }
    std::set<std::string> flags;
    for (const auto& [key, flag] : settings) flags.insert(without_paths(flag, folders));
    for (const std::string& flag : flags) ++uses[flag];
  }
  return map_to_vector(uses, [&](const auto& use) {
    return use.first + std::string(use.second < calls.size() ? in_some_calls : "");
  });
}

}  // namespace pgokit::explain
