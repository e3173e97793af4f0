// What a command found, and how it is printed.
#pragma once

#include "commands/gated_run.hpp"
#include "commands/options.hpp"
#include "model/run.hpp"
#include "report/formats.hpp"

namespace pgokit::cli {

enum ExitStatus { done = 0, gate_said_no = 1, bad_usage = 2, failed = 3, signal_base = 128 };

// The options that several commands take.
struct Arguments {
  commands::Options options;
  std::string format = "terminal";
  bool for_scripts = false;   // --json
  bool makes_report = false;  // the command's result is one that people publish
  bool keep_private = false;
  fs::path output;
  bool details = false;
};

struct Reply {
  report::Output output;  // follows the report of any stored runs
  ExitStatus status = done;
  report::Stored stored;
};

// The run's report, and with --gate its status. For commands, that follows the verdict alone.
Reply reply_with(commands::GatedRun gated, const Arguments& arguments);
Reply reply_with(Run run, const Arguments& arguments);
Reply reply_with_history(const Arguments& arguments);

[[noreturn]] void refuse_gate(const std::string& subject);

fs::path database_of(const Arguments& arguments);

std::string render(Reply reply, const Arguments& arguments);

}  // namespace pgokit::cli
