#include "process/guardian.hpp"

#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <optional>

#include "process/descendants.hpp"
#include "process/watcher.hpp"

namespace pgokit::process {

void continue_below_guardian(Watched watched) {
  ::signal(SIGCHLD, SIG_DFL);
  // A signal meant for all of pgo must leave both alive to clear up.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&signals, signal);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);

  std::optional<Watcher> watcher;
  struct stat output = {};
  if (::fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode))
    watcher.emplace(Descriptor(::dup(STDOUT_FILENO)));
  const pid_t supervisor = watcher ? watcher->fork(watched) : ::fork();
  if (supervisor == 0) return;
  // `pkill -9 pgo` must leave someone to clear up.
  ::prctl(PR_SET_NAME, "run-guardian");

  for (int status = 0;;) {
    const pid_t changed = ::waitpid(-1, &status, __WALL);
    if (changed > 0 && WIFSTOPPED(status) && watcher) {
      watcher->resume(changed, status);
    } else if (changed < 0 || changed == supervisor) {
      break;
    }
  }
  for (pid_t ended = 0; (ended = ::waitpid(-1, nullptr, __WALL | WNOHANG)) >= 0;) {
    if (ended > 0) continue;
    if (!signal_descendants(SIGKILL)) break;
    ::usleep(1000);
  }
  ::_exit(0);
}

}  // namespace pgokit::process
