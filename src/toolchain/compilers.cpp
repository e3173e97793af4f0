#include "toolchain/compilers.hpp"

#include <fmt/core.h>

#include "model/project.hpp"
#include "process/run.hpp"
#include "process/spawn.hpp"
#include "support/collections.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pgokit::toolchain {
namespace {

const Values siblings = {{"clang", "clang++"}, {"gcc", "g++"}, {"cc", "c++"}};

// clang-22 gives clang++-22, and back.
std::string sibling_of(const std::string& compiler, bool want_cxx) {
  const size_t name_start = compiler.find_last_of("/ ") + 1;
  for (const auto& [c_name, cxx_name] : siblings) {
    const std::string& from = want_cxx ? c_name : cxx_name;
    const size_t at = compiler.find(from, name_start);
    if (at != std::string::npos) {
      return std::string(compiler).replace(at, from.size(), want_cxx ? cxx_name : c_name);
    }
  }
  return {};
}

Command locate(const std::string& compiler) {
  if (compiler.empty()) return {};
  if (const auto whole = process::find_program(compiler)) return {*whole};
  Command command = split_command(compiler);
  const auto program = process::find_program(command.front());
  if (!program) return {};
  command.front() = *program;
  return command;
}

Command require(const std::string& compiler) {
  Command command = locate(compiler);
  if (command.empty()) {
    const std::string name =
        replace_all(compiler.substr(compiler.find_last_of("/ ") + 1), "clang++", "clang");
    const bool is_package =
        name.starts_with("clang") || name.starts_with("gcc") || name.starts_with("g++");
    throw Failure(ErrorCode::no_compiler, "found no compiler named '" + compiler + "'",
                  "Install it (Debian: apt install " + (is_package ? name : "clang-22") +
                      "), or set cc and cxx in [build].");
  }
  return command;
}

bool is_same_program(const Command& first, const Command& second) {
  return first.size() == 1 && second.size() == 1 && fs::equivalent(first.front(), second.front());
}

std::vector<Command> all_commands(const Compilers& compilers) {
  std::vector<Command> commands = {compilers.cc, compilers.cxx};
  for (const auto& [name, command] : compilers.by_name) commands.push_back(command);
  return commands;
}

}  // namespace

std::string best_compiler() {
  for (int version = 22; version >= 14; --version) {
    if (process::find_program(fmt::format("clang-{}", version)) &&
        process::find_program(fmt::format("llvm-profdata-{}", version))) {
      return fmt::format("clang-{}", version);
    }
  }
  return process::find_program("clang") && process::find_program("llvm-profdata") ? "clang" : "cc";
}

CompilerId identify(Command compiler) {
  const std::string name = shell_line(compiler);
  compiler.insert(compiler.end(), {"-dM", "-E", "-x", "c", "/dev/null"});
  const std::string macros = process::ask(compiler).value_or("");
  const auto value = [&](const std::string& macro) -> std::string {
    const size_t at = macros.find("#define " + macro + " ");
    if (at == std::string::npos) return {};
    return std::string(split(std::string_view(macros).substr(at, 100), " \n").at(2));
  };
  if (!value("__clang_major__").empty()) {
    return {"clang", join({value("__clang_major__"), value("__clang_minor__"),
                           value("__clang_patchlevel__")},
                          ".")};
  }
  if (!value("__GNUC__").empty()) {
    return {"gcc",
            join({value("__GNUC__"), value("__GNUC_MINOR__"), value("__GNUC_PATCHLEVEL__")}, ".")};
  }
  throw Failure(ErrorCode::no_compiler, name + " does not answer as Clang or GCC does",
                "To see why, run: " + shell_line(compiler));
}

Compilers find_compilers(std::string cc, std::string cxx) {
  if (cc.empty() && cxx.empty()) {
    cc = environment_value("CC");
    cxx = environment_value("CXX");
  }
  if (cc.empty()) cc = cxx.empty() ? best_compiler() : sibling_of(cxx, false);

  Compilers compilers;
  compilers.cxx = cxx.empty() ? locate(sibling_of(cc, true)) : require(cxx);
  compilers.cc = require(cc);
  compilers.id = compilers.c_id = identify(compilers.cc);
  if (!cxx.empty() && cxx != sibling_of(cc, true)) {
    const CompilerId other = identify(compilers.cxx);
    if (!other.reads_profiles_of(compilers.id)) {
      throw UsageError(ErrorCode::mixed_compilers,
                       fmt::format("{} is {}, but {} is {}; their profiles cannot be merged", cc,
                                   compilers.id.text(), cxx, other.text()),
                       "Set cc and cxx in [build] to one compiler's pair.");
    }
  }
  return compilers;
}

bool names_a_compiler(const std::string& cc, const std::string& cxx) {
  return !(cc + cxx + environment_value("CC") + environment_value("CXX")).empty();
}

std::optional<Compilers> find_own_compilers(const Compilers& picked) {
  if (!process::find_program("cc")) return std::nullopt;
  Compilers own = picked;
  bool differs = false;
  for (const auto& [c_name, cxx_name] : siblings) {
    for (const auto& [name, ours] :
         {std::pair(c_name, picked.cc), std::pair(cxx_name, picked.cxx)}) {
      const Command found = locate(name);
      if (!found.empty() || !ours.empty()) own.by_name[name] = found.empty() ? ours : found;
      differs |= !found.empty() && !is_same_program(found, ours);
    }
  }
  if (!differs) return std::nullopt;
  own.cc = own.by_name.at("cc");
  if (own.by_name.contains("c++")) own.cxx = own.by_name.at("c++");
  own.c_id = identify(own.cc);
  if (!own.rust) own.id = own.c_id;
  return own;
}

void add_rustc(Compilers& compilers, const fs::path& source) {
  const std::string rustc =
      environment_value("RUSTC").empty() ? "rustc" : environment_value("RUSTC");
  const auto facts = process::ask({rustc, "--version", "--verbose"}, source);
  if (!facts)
    throw Failure(ErrorCode::no_compiler, rustc + " is missing or does not run",
                  "Install Rust through rustup.");
  const auto fact = [&](const std::string& label, std::string_view separators) {
    const size_t at = facts->find(label);
    return at == std::string::npos
               ? ""
               : std::string(
                     split(std::string_view(*facts).substr(at + label.size()), separators).at(0));
  };
  compilers.id = {"rustc", fact("release: ", "\n")};
  compilers.rust = {process::ask({rustc, "--print", "sysroot"}, source).value_or(""),
                    fact("host: ", "\n"), fact("LLVM version: ", ".")};
}

std::string version_of(const fs::path& program) {
  return fmt::format("{} {} {}", program.string(), fs::file_size(program),
                     fs::last_write_time(program).time_since_epoch().count());
}

std::string fingerprint(const Compilers& compilers) {
  std::string text = compilers.id.text();
  for (const Command& command : all_commands(compilers)) {
    for (const std::string& word : command) {
      const auto program = process::find_program(word);
      text += "\n" + (program ? version_of(*program) : word);
    }
  }
  return text;
}

bool does_only_as_told(const Compilers& compilers) {
  const auto is_plain = [](const Command& command) {
    if (command.empty()) return true;
    const Command launchers = {"ccache", "sccache", "distcc", "icecc"};
    const bool is_launched = has(launchers, fs::path(command.front()).filename());
    const auto program = process::find_program(command.back());
    if (command.size() != (is_launched ? 2 : 1) || !program) return false;
    const std::string name = fs::canonical(*program).filename();
    return is_elf_file(*program) &&
           (contains(name, "clang") || contains(name, "gcc") || contains(name, "g++"));
  };
  return std::ranges::all_of(all_commands(compilers), is_plain) &&
         environment_value("CCC_OVERRIDE_OPTIONS").empty();
}

void add_user_flags(const Compilers& compilers, const std::vector<std::string>& words,
                    Flags& flags) {
  append(compilers.rust ? flags.rust : flags.compile, words);
  if (!compilers.rust) append(flags.link, words);
}

void add_link_flags(const Compilers& compilers, const std::vector<std::string>& words,
                    Flags& flags) {
  for (const std::string& word : words) {
    if (compilers.rust) {
      flags.rust.push_back("-Clink-arg=" + word);
    } else {
      flags.link.push_back(word);
    }
  }
}

}  // namespace pgokit::toolchain
