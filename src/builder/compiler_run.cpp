#include "builder/compiler_run.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <future>

#include "builder/gcc_thunks.hpp"
#include "process/spawn.hpp"
#include "support/files.hpp"
#include "support/memory_file.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

int start_and_wait(const fs::path& area, process::Invocation invocation, int errors) {
  // A compiler that is itself a wrapper looks for the real one on PATH, and must not find us.
  invocation.env.emplace("PATH",
                         replace_all(environment_value("PATH"), (area / "bin").string() + ":", ""));
  invocation.env[inside_wrapper_variable] = "1";
  return process::wait_for(
      process::Spawner(invocation, {STDIN_FILENO, STDOUT_FILENO, errors}, process::Session::inherit)
          .start());
}

// A pipe, since a file would be emptied for each source of a call.
class Collector {
 public:
  Collector() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "pipe");
    reader_ = Descriptor(ends[0]);
    writer_ = Descriptor(ends[1]);
    text_ = std::async(std::launch::async, [this] { return read_all(reader_, "a pipe"); });
  }

  std::string path() const { return path_of(writer_); }

  std::string finish() {
    writer_ = Descriptor();
    return text_.get();
  }

 private:
  Descriptor reader_;
  std::future<std::string> text_;
  Descriptor writer_;  // last, so that it closes first and lets the reader end
};

CompilerResult run_once(const fs::path& area, process::Invocation invocation) {
  const MemoryFile errors;
  Collector dump;
  for (std::string& word : invocation.command) {
    if (word.ends_with("={evidence}")) word = replace_all(word, "{evidence}", dump.path());
  }
  const Stopwatch clock;
  const int status = start_and_wait(area, std::move(invocation), errors.descriptor().get());
  const Seconds time = clock.elapsed();
  return {status, toolchain::read_evidence(errors.read(), dump.finish()), time};
}

}  // namespace

int pass_through(const fs::path& area, process::Invocation invocation) {
  return start_and_wait(area, std::move(invocation), STDERR_FILENO);
}

CompilerResult run_compiler(const fs::path& area, process::Invocation invocation) {
  const CompilerResult result = run_once(area, invocation);
  return switch_to_names_for_thunks(invocation.command, result) ? run_once(area, invocation)
                                                                : result;
}

}  // namespace pgokit::builder
