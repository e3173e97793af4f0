#include "process/supervision.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <deque>
#include <ranges>

#include "process/channel.hpp"
#include "process/descendants.hpp"
#include "process/event_counters.hpp"
#include "process/guardian.hpp"
#include "process/spawn.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"

namespace pgokit::process {
namespace {

constexpr Seconds forever{1e9};
constexpr Seconds time_to_shut_down{10};
constexpr Seconds time_to_abort{1};
constexpr Seconds between_size_checks{0.25};
constexpr Seconds idle_stray_time{0.5};

Seconds seconds_of(const timeval& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
}

// Truncating a file makes ext4 write it to disk on close, while the next run is being timed.
Descriptor open_output(const fs::path& file) {
  std::error_code not_a_file;
  if (fs::file_size(file, not_a_file) > 0 && !not_a_file) fs::remove(file);
  return open_file(file, O_WRONLY | O_CREAT | O_APPEND);
}

void note_activity(const Request& request) {
  if (!request.activity.empty()) ::utimensat(AT_FDCWD, request.activity.c_str(), nullptr, 0);
}

struct Child {
  Descriptor input, output, errors;
  std::optional<Spawner> spawner;
  pid_t id = 0;
  bool running = false;
  Stopwatch clock;
  Result result;
};

class Supervision {
 public:
  explicit Supervision(int socket) : socket_(socket) {
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    child_ended_ = Descriptor(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
    ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  }

  Supervision(const Supervision&) = delete;
  Supervision& operator=(const Supervision&) = delete;
  ~Supervision() {
    children_.clear();
    first_active_ = children_.end();
    reap();
    stop_all(time_to_abort);
  }

  std::vector<Result> serve(const Request& request) {
    children_.clear();
    first_active_ = children_.end();
    watch_threads_ = request.watch_threads;
    if (!any_left_) limits_.clear();
    append(limits_, request.limits);
    since_size_check_ = Stopwatch();
    if (!lock_ && !request.lock.empty()) {
      lock_ = Descriptor(::open(request.lock.c_str(), O_RDONLY | O_CLOEXEC));
      ::flock(lock_.get(), LOCK_SH);
    }
    for (const Invocation& invocation : request.invocations) prepare(invocation, request.core);
    std::vector<Result> results;
    if (request.turns.empty()) {
      run(request, children_.begin(), children_.end(), nullptr);
      for (const Child& child : children_) results.push_back(child.result);
    }
    for (const Turn& turn : request.turns) {
      const auto child = children_.begin() + turn.invocation;
      const bool ran_out = run(request, child, child + 1, turn.variable.c_str());
      results.push_back(std::exchange(child->result, {}));
      if (!ran_out || !results.back().ended_with(0)) break;
      ::lseek(child->input.get(), 0, SEEK_SET);
    }
    if (!any_left_) lock_ = Descriptor();
    return results;
  }

  // What a command left running is still held to its limits.
  void await_request() {
    if (any_left_ && !limits_.empty()) wait_until(forever, [&] { return !any_left_; });
  }

 private:
  enum class Wake { done, timeout, message, hangup };
  using Children = std::deque<Child>;

  // Whether the commands ended by themselves.
  bool run(const Request& request, const Children::iterator& first, const Children::iterator& last,
           const char* variable) {
    const std::ranges::subrange active(first, last);
    first_active_ = first;
    std::optional<EventCounters> counters;
    if (request.count_events) counters.emplace(hardware_events());
    const Stopwatch clock;
    for (Child& child : active) start(child, variable);

    const Seconds timeout = request.timeout > Seconds(0) ? request.timeout : forever;
    const Wake wake =
        wait_until(timeout, [&] { return std::ranges::none_of(children_, &Child::running); });
    for (Child& child : active) child.result.timed_out = child.running && wake == Wake::timeout;

    if (wake == Wake::done && request.strays == Strays::await && any_left_) {
      const Stopwatch waiting;
      await_strays(timeout - clock.elapsed());
      for (Child& child : active) child.result.background = waiting.elapsed();
    }
    for (Child& child : active) child.result.left_strays = wake == Wake::done && any_left_;
    const bool asked_to_stop = wake == Wake::message || request.invocations.empty();
    if (wake != Wake::done || request.strays != Strays::keep) {
      note_activity(request);  // we may be killed ourselves while we wait for them
      stop_all(asked_to_stop ? time_to_shut_down : time_to_abort);
    }
    note_activity(request);

    if (counters && !active.empty()) first->result.events = counters->read();
    return wake == Wake::done;
  }

  void prepare(const Invocation& invocation, int core) {
    Child& child = children_.emplace_back();
    try {
      child.output = open_output(invocation.output);
      if (!invocation.errors.empty()) child.errors = open_output(invocation.errors);
      child.input = open_file(invocation.input, O_RDONLY);
      const int errors = (child.errors ? child.errors : child.output).get();
      child.spawner.emplace(invocation, std::array{child.input.get(), child.output.get(), errors},
                            Session::own_until_we_die, core);
    } catch (const std::exception& error) {
      child.result.start_error = error.what();
    }
  }

  static void start(Child& child, const char* variable) {
    if (!child.spawner) return;
    try {
      child.clock = Stopwatch();
      child.id = child.spawner->start(variable);
      child.running = true;
    } catch (const std::exception& error) {
      child.result.start_error = error.what();
    }
  }

  void reap() {
    for (;;) {
      siginfo_t ended{};
      any_left_ = ::waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0;
      if (ended.si_pid == 0) return;
      // An orphan belongs to the command whose session it is in, or else to the first.
      const pid_t session = ::getsid(ended.si_pid);
      auto owner = std::ranges::find(children_, session, &Child::id);
      if (owner == children_.end()) owner = first_active_;
      if (owner != children_.end() && owner->id == ended.si_pid) {
        owner->result.wall = owner->clock.elapsed();
        owner->result.signal = ended.si_code == CLD_EXITED ? 0 : ended.si_status;
        owner->result.exit_status = ended.si_status + (ended.si_code == CLD_EXITED ? 0 : 128);
        owner->result.used_threads = watch_threads_ && used_threads(ended.si_pid);
        owner->running = false;
      }
      rusage usage{};
      ::wait4(ended.si_pid, nullptr, 0, &usage);
      if (owner == children_.end()) continue;
      owner->result.cpu += seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
      owner->result.system += seconds_of(usage.ru_stime);
      owner->result.peak_bytes =
          std::max<int64_t>(owner->result.peak_bytes, usage.ru_maxrss * 1024);
    }
  }

  template <typename Condition>
  Wake wait_until(Seconds limit, const Condition& is_done, bool heed_socket = true) {
    const Stopwatch clock;
    for (reap(); !is_done(); reap()) {
      Seconds left = limit - clock.elapsed();
      if (left <= Seconds(0)) return Wake::timeout;
      if (!limits_.empty()) left = std::min(left, enforce_limits());
      std::array<pollfd, 2> sources = {
          {{child_ended_.get(), POLLIN, 0}, {heed_socket ? socket_ : -1, POLLIN | POLLRDHUP, 0}}};
      ::poll(sources.data(), sources.size(),
             1 + static_cast<int>(std::min(left.count(), 1e3) * 1e3));
      if ((sources[1].revents & (POLLRDHUP | POLLHUP)) != 0) return Wake::hangup;
      if (sources[1].revents != 0) return Wake::message;
      signalfd_siginfo notice{};
      std::ignore = ::read(child_ended_.get(), &notice, sizeof notice);
    }
    return Wake::done;
  }

  // Gives the time until the next look. pgo sees for itself why the processes were killed.
  Seconds enforce_limits() {
    // A folder of many files takes long to measure, so is measured less often.
    const Seconds pause = std::max(between_size_checks, 10 * size_check_took_);
    if (since_size_check_.elapsed() < pause) return pause - since_size_check_.elapsed();
    const Stopwatch clock;
    if (std::ranges::any_of(limits_, &SizeLimit::is_exceeded)) signal_descendants(SIGKILL);
    size_check_took_ = clock.elapsed();
    since_size_check_ = Stopwatch();
    return between_size_checks;
  }

  void await_strays(Seconds limit) {
    const Stopwatch clock;
    std::optional<uint64_t> earlier_ticks;
    while (any_left_ && clock.elapsed() < limit) {
      uint64_t ticks = 0;
      for (const Descendant& stray : descendants()) ticks += stray.cpu_ticks;
      if (std::exchange(earlier_ticks, ticks) == ticks) return;
      if (wait_until(idle_stray_time, [&] { return !any_left_; }) != Wake::timeout) return;
    }
  }

  void stop_all(Seconds grace) {
    if (any_left_) reap();
    for (int signal = SIGTERM; any_left_; signal = SIGKILL, grace = Seconds(0.05)) {
      if (!signal_descendants(signal)) return;
      wait_until(grace, [&] { return !any_left_; }, false);
    }
  }

  int socket_;
  Descriptor child_ended_;
  Children children_;
  Children::iterator first_active_ = children_.end();
  std::vector<SizeLimit> limits_;
  Stopwatch since_size_check_;
  Seconds size_check_took_{};
  Descriptor lock_;
  bool any_left_ = false;
  bool watch_threads_ = false;
};

}  // namespace

void supervise(int socket, Watched watched) {
  continue_below_guardian(watched);
  Supervision supervision(socket);
  while (const auto request = receive_request(socket)) {
    send(socket, supervision.serve(*request));
    supervision.await_request();
  }
}

}  // namespace pgokit::process
