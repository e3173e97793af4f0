#include "builder/wrapper.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <future>

#include "builder/compiler_call.hpp"
#include "builder/finishing.hpp"
#include "builder/wrapper_plan.hpp"
#include "process/spawn.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"
#include "toolchain/evidence.hpp"

namespace pgokit::builder {
namespace {

int run_compiler(const fs::path& folder, process::Invocation invocation,
                 int errors = STDERR_FILENO) {
  // A compiler that is itself a wrapper looks for the real one on PATH, and must not find us.
  invocation.env.emplace(
      "PATH", replace_all(environment_value("PATH"), (folder / "bin").string() + ":", ""));
  return process::wait_for(
      process::Spawner(invocation, {STDIN_FILENO, STDOUT_FILENO, errors}, process::Session::inherit)
          .start());
}

// By which a child, which inherits no descriptor, can open it.
std::string path_of(const Descriptor& descriptor) {
  return fmt::format("/proc/{}/fd/{}", ::getpid(), descriptor.get());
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

// Runs a compile or link, and records which functions it applied counts to.
int run_recorded(const fs::path& folder, process::Invocation invocation, const std::string& name,
                 CallRecord record) {
  const Descriptor errors(::memfd_create("errors", MFD_CLOEXEC));
  Collector dump;
  for (std::string& word : invocation.command) {
    if (word.ends_with("={evidence}")) word = replace_all(word, "{evidence}", dump.path());
  }
  const int status = run_compiler(folder, invocation, errors.get());
  const toolchain::Evidence evidence =
      toolchain::read_evidence(read_file(path_of(errors)), dump.finish());
  write_all(Descriptor(::dup(STDERR_FILENO)), evidence.diagnostics, "stderr");
  record.applied = evidence.applied;
  if (status == 0) write_record(folder, name, record);
  return status;
}

// GCC flattens an object's path into one file name, and says nothing if that is too long to write.
void make_output_relative(Command& arguments, const fs::path& object, const fs::path& build) {
  constexpr size_t longest_name = 250;
  if (object.lexically_relative(build).string().size() > longest_name) {
    throw std::runtime_error(
        "GCC cannot keep counts for " + object.string() +
        ": its path in the build folder is over 250 characters. Shorten it, or use Clang.");
  }
  const std::string relative = object.lexically_relative(fs::current_path());
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == "-o" && word + 1 != arguments.end()) {
      *++word = relative;
    } else if (word->starts_with("-o/")) {
      *word = "-o" + relative;
    }
  }
}

std::string level_of(const Command& arguments) {
  const auto last = std::find_if(arguments.rbegin(), arguments.rend(),
                                 [](const std::string& word) { return word.starts_with("-O"); });
  return last == arguments.rend() ? "0" : last->substr(2);
}

// Whether a link that asks for LTO has code to do it on.
bool links_bitcode(const CompilerCall& call, const Command& arguments, const Command& link_flags) {
  if (std::ranges::none_of(link_flags,
                           [](const std::string& word) { return word.starts_with("-flto"); }))
    return false;
  return call.compiles || std::ranges::any_of(arguments, [](const std::string& word) {
           return word.starts_with('@') ||
                  ((word.ends_with(".o") || word.ends_with(".a")) && has_bitcode(word));
         });
}

std::string value_after(const Command& words, const std::string& option) {
  const auto found = std::ranges::find(words, option);
  return found == words.end() || found + 1 == words.end() ? "" : found[1];
}

}  // namespace

int wrap_c_compiler(const fs::path& folder, const Command& compiler, Command arguments) {
  const fs::path directory = fs::current_path();
  const CompilerCall call = classify(arguments, directory);
  const fs::path object = directory / call.output;
  const std::string name = object.string() + (call.output.empty() ? shell_line(arguments) : "");
  auto plan = call.is_probe ? std::nullopt : read_plan(folder);
  if (plan && !plan->only_below.empty() && !is_inside(object, plan->only_below)) plan.reset();

  CallRecord record{
      .output = object, .arguments = arguments, .compiles = call.compiles, .links = call.links};
  if (call.compiles) record.level = level_of(arguments);
  Command added;
  if (plan && call.compiles) {
    append(added, plan->flags.compile);
    append(record.arguments, plan->flags.compile);
    append(added, plan->evidence_flags.compile);
    if (!plan->relative_to.empty()) make_output_relative(arguments, object, plan->relative_to);
  }
  if (plan && call.links && !plan->flags.link.empty()) {
    if (call.compiles) append(added, {"-x", "none"});
    append(added, plan->flags.link);
    append(record.arguments, plan->flags.link);
    append(added, plan->evidence_flags.link);
    record.linked_bitcode = links_bitcode(call, arguments, plan->flags.link);
  }
  arguments.insert(std::ranges::find(arguments, "--"), added.begin(), added.end());
  arguments.insert(arguments.begin(), compiler.begin(), compiler.end());
  return plan && (call.compiles || call.links) ? run_recorded(folder, {arguments}, name, record)
                                               : run_compiler(folder, {arguments});
}

int wrap_rustc(const fs::path& folder, Command command) {
  // rustc's linker is the C wrapper, so PATH stays as it is.
  process::Invocation invocation{.env = {{"PATH", environment_value("PATH")}}};
  const auto plan = read_plan(folder);
  const std::string crate = value_after(command, "--crate-name");
  const fs::path output = value_after(command, "--out-dir");
  // Cargo names the crate in the environment, which a build script's probe does not.
  const bool is_shipped =
      plan && crate == environment_value("CARGO_CRATE_NAME") && is_inside(output, plan->only_below);
  const std::string name = shell_line(command);
  CallRecord record{.output = output,
                    .arguments = {command.begin() + 1, command.end()},
                    .compiles = true,
                    .linked_bitcode = has(command, "lto=thin") || has(command, "lto=fat")};
  invocation.command = std::move(command);
  if (!is_shipped) return run_compiler(folder, invocation);

  append(invocation.command, plan->flags.rust);
  append(record.arguments, plan->flags.rust);
  append(invocation.command, plan->evidence_flags.rust);
  if (!plan->evidence_flags.rust.empty()) {
    // Code generators that run at once would garble the evidence. An empty jobserver allows one.
    const fs::path no_jobs = folder / "no-jobs" / std::to_string(::getpid());
    fs::create_directories(no_jobs.parent_path());
    ::mkfifo(no_jobs.c_str(), 0600);
    const Descriptor jobs = open_file(no_jobs, O_RDWR);
    fs::remove(no_jobs);
    invocation.env["CARGO_MAKEFLAGS"] = "--jobserver-auth=fifo:" + path_of(jobs);
    return run_recorded(folder, invocation, name, record);
  }
  // The jobserver's descriptors do not reach the child.
  invocation.env["CARGO_MAKEFLAGS"] = "";
  return run_recorded(folder, invocation, name, record);
}

}  // namespace pgokit::builder
