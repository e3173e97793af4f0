#include "process/run.hpp"

#include <fmt/core.h>

#include <cstring>

#include "process/supervisor.hpp"
#include "support/memory_file.hpp"
#include "support/text.hpp"

namespace pgokit::process {

Result run(const Invocation& invocation) {
  thread_local std::optional<Supervisor> supervisor;
  if (!supervisor || !supervisor->is_alive()) supervisor.emplace();
  return supervisor->run({.invocations = {invocation}}).front();
}

std::optional<std::string> ask(const Command& command, const fs::path& directory) {
  const MemoryFile answer;
  const Result result = run({.command = command,
                             .directory = directory,
                             .env = {{"LC_ALL", "C"}},
                             .output = answer.path()});
  if (!result.ended_with(0)) return std::nullopt;
  std::string text = answer.read();
  while (text.ends_with('\n')) text.pop_back();
  return text;
}

void require(const Invocation& invocation, ErrorCode code, const std::string& what) {
  const Result result = run(invocation);
  if (!result.ended_with(0)) throw failure_of(code, what, invocation, result);
}

std::string pasteable(const Invocation& invocation) {
  std::string line;
  if (!invocation.directory.empty())
    line = "cd " + shell_quote(invocation.directory.string()) + " && ";
  for (const auto& [name, value] : invocation.env) {
    // Ours only steer counts and reports, which a run by hand has no use for.
    if (name.starts_with("PGOKIT_") || name.starts_with("LD_DEBUG") || name == "LLVM_PROFILE_FILE")
      continue;
    const std::string inherited = environment_value(name.c_str());
    const bool extends = !inherited.empty() && value.ends_with(":" + inherited);
    line += extends ? fmt::format("{0}={1}\"${0}\" ", name,
                                  shell_quote(value.substr(0, value.size() - inherited.size())))
                    : fmt::format("{}={} ", name, shell_quote(value));
  }
  line += shell_line(invocation.command);
  if (invocation.input != "/dev/null") line += " < " + shell_quote(invocation.input.string());
  return line;
}

Failure failure_of(ErrorCode code, const std::string& what, const Invocation& invocation,
                   const Result& result) {
  if (!result.start_error.empty()) {
    return failure_with_log(code, what + " could not start: " + result.start_error, invocation);
  }
  if (result.timed_out) {
    return failure_with_log(code,
                            fmt::format("{} timed out after {:.3g} s", what, result.wall.count()),
                            invocation, "If it needs longer, raise the workload's `timeout`.");
  }
  const std::string ending =
      result.signal != 0
          ? fmt::format("was killed by signal {} ({})", result.signal, ::strsignal(result.signal))
          : fmt::format("exited with status {}", result.exit_status);
  return failure_with_log(code, what + " " + ending, invocation);
}

Failure failure_with_log(ErrorCode code, const std::string& problem, const Invocation& invocation,
                         const std::string& remedy) {
  std::string message = problem;
  // Errors say more than output, which is shown only where there are none.
  for (const fs::path& log : {invocation.errors, invocation.output}) {
    const std::string tail = tail_of(log);
    if (tail.empty()) continue;
    message += fmt::format("\nThe end of {}:\n  {}", log.string(), replace_all(tail, "\n", "\n  "));
    break;
  }
  return {
      code, message,
      (remedy.empty() ? "" : remedy + "\n") + "To run it yourself:\n  " + pasteable(invocation)};
}

}  // namespace pgokit::process
