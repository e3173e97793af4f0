// What a command found, and how it is printed.
#pragma once

#include "model/run.hpp"
#include "pipeline/options.hpp"
#include "report/output.hpp"

namespace pgokit::cli {

enum ExitStatus { done = 0, gate_said_no = 1, bad_usage = 2, failed = 3, signal_base = 128 };

inline constexpr int json_schema = 1;

// The options that several commands take.
struct Arguments {
  pipeline::Options options;
  std::string format = "terminal";
  fs::path output;
  bool gate = false;
  bool details = false;
};

struct Reply {
  report::Output output;
  ExitStatus status = done;
};

// The run's report, and with --gate its verdict.
Reply reply_with(const Run& run, const Arguments& arguments);

std::string render(Reply reply, const Arguments& arguments);

}  // namespace pgokit::cli
