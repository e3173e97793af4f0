#include "process/interrupt.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "support/error.hpp"

namespace pgokit::process {
namespace {

std::atomic<int> received_signal = 0;
std::atomic<int> signals_received = 0;
thread_local int signals_excused = 0;
int alarm_descriptor = -1;

void on_signal(int number) {
  received_signal = number;
  ++signals_received;
  ::eventfd_write(alarm_descriptor, 1);
}

}  // namespace

void catch_interrupts() {
  alarm_descriptor = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  struct sigaction action = {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  // Under nohup, a hang-up stays ignored.
  if (::signal(SIGHUP, SIG_IGN) != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);
}

void throw_if_interrupted() {
  if (signals_received > signals_excused) throw Interrupted(received_signal);
}

// `timeout` and terminals can deliver one interrupt twice.
ClearingUp::ClearingUp() { signals_excused = std::max(1, signals_received.load()); }

ClearingUp::~ClearingUp() { signals_excused = 0; }

bool wait_until_readable(int descriptor, Seconds limit) {
  // The alarm never stops ringing, so a thread that clears up looks for a further one in turns.
  const bool is_clearing_up = signals_excused > 0;
  if (is_clearing_up) limit = std::min(limit, Seconds(0.05));
  std::array<pollfd, 2> sources = {
      {{descriptor, POLLIN, 0}, {is_clearing_up ? -1 : alarm_descriptor, POLLIN, 0}}};
  ::poll(sources.data(), sources.size(), static_cast<int>(limit.count() * 1e3));
  throw_if_interrupted();
  return sources[0].revents != 0;
}

}  // namespace pgokit::process
