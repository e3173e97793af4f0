#include "process/spawn.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>

// Boost.Process 1.81 uses these two without including them.
#include <boost/optional.hpp>
#include <boost/type_traits.hpp>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/posix/vfork_launcher.hpp>
#include <boost/process/v2/process.hpp>
#include <csignal>

#include "support/error.hpp"

namespace pgokit::process {
namespace {

namespace bp = boost::process::v2;

// Boost.Process calls on_exec_setup in the child, which shares our memory until it execs.
struct ChildSetup {
  const char* const* arguments;
  const char* const* environment;
  const char* directory;
  std::array<int, 3> streams;
  Session session;
  int core;

  template <typename Launcher>
  bp::error_code on_setup(Launcher& launcher, const fs::path&, const char* const*& command_line) {
    command_line = arguments;  // keeps argv[0] as the user wrote it
    launcher.env = environment;
    return {};
  }

  template <typename Launcher>
  bp::error_code on_exec_setup(Launcher&, const fs::path&, const char* const*&) {
    sigset_t none;
    sigemptyset(&none);
    bool ready = ::sigprocmask(SIG_SETMASK, &none, nullptr) == 0;
    if (session != Session::inherit) ::setsid();
    if (session == Session::own_until_we_die) ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (core >= 0) {
      cpu_set_t cores;
      CPU_ZERO(&cores);
      CPU_SET(core, &cores);
      ready = ready && ::sched_setaffinity(0, sizeof cores, &cores) == 0;
    }
    for (int target = 0; target < 3; ++target) {
      ready = ready && ::dup2(streams[target], target) == target;
    }
    ready = ready && (*directory == '\0' || ::chdir(directory) == 0);
    return ready ? bp::error_code() : bp::error_code(errno, bp::system_category());
  }

  // Boost would call exit(), which runs our own exit handlers in the shared memory.
  template <typename... Details>
  void on_exec_error(Details&&...) {
    ::_exit(127);
  }
};

bool is_program(const fs::path& file) {
  std::error_code unreadable;
  return ::access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file, unreadable);
}

}  // namespace

std::optional<fs::path> find_program(const std::string& name, const fs::path& directory,
                                     const std::string& search_path) {
  if (name.find('/') != std::string::npos) {
    if (is_program(directory / name)) return fs::absolute(directory / name);
    return std::nullopt;
  }
  for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
    end = search_path.find(':', start);
    const fs::path file = directory / search_path.substr(start, end - start) / name;
    if (is_program(file)) return fs::absolute(file);
  }
  return std::nullopt;
}

Spawner::Spawner(const Invocation& invocation, std::array<int, 3> streams, Session session,
                 int core)
    : invocation_(invocation), streams_(streams), session_(session), core_(core) {
  const auto path = invocation.env.find("PATH");
  const auto program =
      find_program(invocation.command.front(), invocation.directory,
                   path == invocation.env.end() ? environment_value("PATH") : path->second);
  if (!program) {
    throw Failure(ErrorCode::program_not_found,
                  invocation.command.front() + " is missing or not executable",
                  "Install it, or give its path.");
  }
  program_ = *program;

  for (const auto& [name, value] : invocation.env) overrides_.push_back(name + "=" + value);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!invocation.env.contains(name)) environment_.push_back(*entry);
  }
  for (const std::string& entry : overrides_) environment_.push_back(entry.c_str());
  environment_.insert(environment_.end(), 2, nullptr);  // room for one more, and the end
}

pid_t Spawner::start(const char* variable) {
  environment_.end()[-2] = variable;
  std::vector<const char*> arguments;
  arguments.reserve(invocation_.command.size() + 1);
  for (const std::string& word : invocation_.command) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);

  // A used context would rebuild its descriptors in the child, in memory that is also ours.
  boost::asio::io_context context;
  bp::error_code error;
  bp::posix::vfork_launcher launcher;
  auto child = launcher(context.get_executor(), error, program_, std::vector<std::string>(),
                        ChildSetup{arguments.data(), environment_.data(),
                                   invocation_.directory.c_str(), streams_, session_, core_});
  if (error) {
    if (launcher.pid > 0) wait_for(launcher.pid);
    throw Failure(ErrorCode::cannot_start, program_.string() + ": " + error.message(),
                  "Check that it is a program for this machine; a script needs a #! line.");
  }
  child.detach();
  return launcher.pid;
}

int wait_for(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace pgokit::process
