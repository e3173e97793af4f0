#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "process/size_limit.hpp"
#include "support/files.hpp"
#include "support/seconds.hpp"
#include "support/shell.hpp"

namespace pgokit::process {

struct Invocation {
  Command command;
  fs::path directory;  // empty: ours
  Environment env;     // on top of ours
  fs::path input = "/dev/null";
  fs::path output = "/dev/null";
  fs::path errors;  // empty: with the output
};

// What becomes of processes that a command leaves running.
enum class Strays {
  stop,
  await,  // wait while they compute, then stop them
  keep,   // until a later request stops them
};

struct Turn {
  size_t invocation = 0;
  std::string variable;  // one more, as NAME=VALUE
};

// Commands to run at the same time, or else in turns, until one fails. Turns save short commands
// the cost of a message each.
struct Request {
  std::vector<Invocation> invocations;
  std::vector<Turn> turns;
  Seconds timeout{0};  // zero: none
  int core = -1;       // to confine them all to
  bool count_events = false;
  bool watch_threads = false;
  Strays strays = Strays::stop;
  std::vector<SizeLimit> limits;
  fs::path lock;      // the supervisor holds it, shared, while anything runs
  fs::path activity;  // it dates this file to when they end, even if pgo has been killed
};

struct Result {
  std::string start_error;
  int exit_status = 0;  // 128 + N after signal N
  int signal = 0;
  bool timed_out = false;
  bool left_strays = false;
  bool used_threads = false;  // in the command's own process, for a real part of its work
  Seconds wall{};
  Seconds background{};    // how long what it left running was then awaited
  Seconds cpu{};           // of the whole process tree
  Seconds system{};        // the part of that in the kernel
  int64_t peak_bytes = 0;  // of its largest process
  std::map<std::string, double> events;

  bool ended_with(int status) const {
    return start_error.empty() && !timed_out && exit_status == status;
  }
};

}  // namespace pgokit::process
