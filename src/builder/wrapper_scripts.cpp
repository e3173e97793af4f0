#include "builder/wrapper_scripts.hpp"

#include <fmt/core.h>

#include "builder/wrapper_plan.hpp"
#include "process/spawn.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// Build systems find a compiler's ar and ranlib from its name.
std::string script_name(const Command& compiler, const std::string& otherwise) {
  return compiler.size() == 1 ? fs::path(compiler.front()).filename().string() : otherwise;
}

void write_script(const fs::path& file, Command options, const Command& compiler) {
  options.insert(options.begin(), installed_file("pgokit-cc"));
  fs::create_directories(file.parent_path());
  write_file(file, fmt::format("#!/bin/sh\n{}={} exec {} {} {} \"$@\"\n", called_as_variable,
                               shell_quote(file.filename().string()), shell_line(options),
                               compiler.size(), shell_line(compiler)));
  fs::permissions(file, fs::perms(0755));
}

// A driver that is not the C compiler's, but that may link the project's C.
struct OtherDriver {
  fs::path script;
  fs::path program;
  std::vector<std::string> variables;  // that should name the script
};

std::vector<OtherDriver> other_drivers(const fs::path& folder) {
  std::vector<OtherDriver> drivers;
  const std::string chosen = environment_value("FC");
  for (const std::string& name : Command{"gfortran", "f95", "f77", chosen}) {
    const auto found = name.empty() ? std::nullopt : process::find_program(name);
    if (!found || !contains(fs::canonical(*found).filename().string(), "gfortran")) continue;
    drivers.push_back(
        {folder / "bin" / found->filename(), *found, name == chosen ? Command{"FC"} : Command()});
  }
  // nvcc would take the "gcc" on PATH, which is our wrapper of a compiler that it may refuse.
  std::string host = "g++";
  for (const char* variable : {"NVCC_CCBIN", "CUDAHOSTCXX"}) {
    if (!environment_value(variable).empty()) host = environment_value(variable);
  }
  if (const auto found = process::find_program(host))
    drivers.push_back(
        {folder / "cuda-host" / found->filename(), *found, {"NVCC_CCBIN", "CUDAHOSTCXX"}});
  return drivers;
}

}  // namespace

void install_wrappers(const fs::path& folder, const toolchain::Compilers& compilers) {
  fs::create_directories(folder / "bin");
  const auto add = [&](const Command& compiler, std::vector<std::string> names) {
    if (compiler.empty()) return;
    names.push_back(script_name(compiler, names.front()));
    for (const std::string& name : names) write_script(folder / "bin" / name, {folder}, compiler);
  };
  add(compilers.cc, {"cc", "gcc", "clang"});
  add(compilers.cxx, {"c++", "g++", "clang++"});
  for (const auto& [name, compiler] : compilers.by_name)
    write_script(folder / "bin" / name, {folder}, compiler);
  // Meson takes the first llvm-ar on PATH, and an older one cannot read this compiler's bitcode.
  for (const std::string tool : {"llvm-ar", "llvm-ranlib", "llvm-nm"}) {
    const fs::path own = fs::canonical(compilers.cc.front()).replace_filename(tool);
    const auto found =
        fs::exists(own) ? own : process::find_program(tool + "-" + compilers.c_id.series());
    if (compilers.c_id.family == "clang" && found)
      fs::create_symlink(*found, folder / "bin" / tool);
  }
  for (const OtherDriver& driver : other_drivers(folder))
    write_script(driver.script, {"--links-only", folder}, {driver.program});
  if (compilers.rust) write_script(folder / "rustc-wrapper", {folder}, {});
}

Environment wrapper_environment(const fs::path& folder, const toolchain::Compilers& compilers) {
  // Bare names, since build systems split $CC at spaces.
  Environment env = {{"PATH", (folder / "bin").string() + ":" + environment_value("PATH")},
                     {"CC", script_name(compilers.cc, "cc")}};
  if (!compilers.cxx.empty()) env["CXX"] = script_name(compilers.cxx, "c++");
  if (compilers.rust) env["RUSTC_WRAPPER"] = folder / "rustc-wrapper";
  for (const OtherDriver& driver : other_drivers(folder)) {
    for (const std::string& variable : driver.variables)
      env[variable] =
          driver.script.parent_path() == folder / "bin" ? driver.script.filename() : driver.script;
  }
  // A cache in front of the wrapper cannot see our flags, and would mix the variants up.
  env["CCACHE_DISABLE"] = "1";
  env["SCCACHE_RECACHE"] = "1";
  return env;
}

}  // namespace pgokit::builder
