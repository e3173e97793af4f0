#include "builder/wrapper.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include "builder/compiler_call.hpp"
#include "model/json.hpp"
#include "process/spawn.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"
#include "toolchain/evidence.hpp"

namespace pgokit::builder {

PGOKIT_JSON(WrapperPlan, flags, evidence_flags)

namespace {

// Build systems find a compiler's ar and ranlib from its name.
std::string script_name(const Command& compiler, const std::string& otherwise) {
  return compiler.size() == 1 ? fs::path(compiler.front()).filename().string() : otherwise;
}

int run_compiler(const process::Invocation& invocation, int errors) {
  return process::wait_for(
      process::Spawner(invocation, {STDIN_FILENO, STDOUT_FILENO, errors}, process::Session::inherit)
          .start());
}

}  // namespace

void WrapperFolder::install(const toolchain::Compilers& compilers) const {
  fs::create_directories(folder_ / "bin");
  fs::create_directories(folder_ / "records");
  const auto add = [&](const Command& compiler, std::vector<std::string> names) {
    if (compiler.empty()) return;
    names.push_back(script_name(compiler, names.front()));
    const std::string script = fmt::format("#!/bin/sh\nexec {} {} {} \"$@\"\n",
                                           shell_line({installed_file("pgokit-cc"), folder_}),
                                           compiler.size(), shell_line(compiler));
    for (const std::string& name : names) {
      write_file(folder_ / "bin" / name, script);
      fs::permissions(folder_ / "bin" / name, fs::perms(0755));
    }
  };
  add(compilers.cc, {"cc", "gcc", "clang"});
  add(compilers.cxx, {"c++", "g++", "clang++"});
}

void WrapperFolder::set_plan(const WrapperPlan& plan) const {
  const std::vector<uint8_t> bytes = Json::to_msgpack(plan);
  write_file(folder_ / "plan", std::string(bytes.begin(), bytes.end()));
}

Environment WrapperFolder::environment(const toolchain::Compilers& compilers) const {
  // Bare names, since build systems split $CC at spaces.
  Environment env = {{"PATH", (folder_ / "bin").string() + ":" + environment_value("PATH")},
                     {"CC", script_name(compilers.cc, "cc")}};
  if (!compilers.cxx.empty()) env["CXX"] = script_name(compilers.cxx, "c++");
  // A cache in front of the wrapper cannot see our flags, and would mix the variants up.
  env["CCACHE_DISABLE"] = "1";
  env["SCCACHE_RECACHE"] = "1";
  return env;
}

CompileRecords WrapperFolder::records(bool only_existing) const {
  CompileRecords records;
  for (const fs::path& file : files_below(folder_ / "records")) {
    const Json record = Json::from_msgpack(read_file(file));
    if (only_existing && !fs::exists(record.at("object").get<std::string>())) continue;
    ++records.compiles;
    for (const uint64_t key : record.at("applied")) records.applied.insert(key);
  }
  return records;
}

int WrapperFolder::run(Command compiler, const Command& arguments) const {
  // A compiler that is itself a wrapper looks for the real one on PATH, and must not find us.
  process::Invocation invocation{
      .command = std::move(compiler),
      .env = {
          {"PATH", replace_all(environment_value("PATH"), (folder_ / "bin").string() + ":", "")}}};
  append(invocation.command, arguments);

  const fs::path directory = fs::current_path();
  const CompilerCall call = classify(arguments, directory);
  if (call.is_probe || !fs::exists(folder_ / "plan"))
    return run_compiler(invocation, STDERR_FILENO);

  const auto plan = Json::from_msgpack(read_file(folder_ / "plan")).get<WrapperPlan>();
  Command added;
  if (call.compiles) {
    append(added, plan.flags.compile);
    append(added, plan.evidence_flags);
  }
  if (call.links && !plan.flags.link.empty()) {
    if (call.compiles) append(added, {"-x", "none"});
    append(added, plan.flags.link);
  }
  invocation.command.insert(std::ranges::find(invocation.command, "--"), added.begin(),
                            added.end());
  if (!call.compiles) return run_compiler(invocation, STDERR_FILENO);

  const Descriptor errors(::memfd_create("errors", MFD_CLOEXEC));
  const int status = run_compiler(invocation, errors.get());
  const toolchain::Evidence evidence =
      toolchain::separate_evidence(read_file(fmt::format("/proc/self/fd/{}", errors.get())));
  write_all(Descriptor(::dup(STDERR_FILENO)), evidence.diagnostics, "stderr");
  if (status == 0) {
    const std::string object = directory / call.output;
    const std::string name =
        Digest().add(object, call.output.empty() ? shell_line(arguments) : "").hex();
    const auto bytes = Json::to_msgpack({{"object", object}, {"applied", evidence.applied}});
    write_file(folder_ / "records" / name, std::string(bytes.begin(), bytes.end()));
  }
  return status;
}

}  // namespace pgokit::builder
