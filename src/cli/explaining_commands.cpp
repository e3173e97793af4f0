#include "cli/command_line.hpp"
#include "pipeline/bisecting.hpp"
#include "pipeline/diffing.hpp"
#include "report/bisect_report.hpp"
#include "report/differences.hpp"

namespace pgokit::cli {
namespace {

struct Ends {
  std::string first;
  std::string second;
};

void add_diff(CommandLine& line) {
  const auto ends = std::make_shared<Ends>();
  CLI::App& diff =
      line.add("diff", "How two builds differ, and which functions gained or lost time",
               {"pgo diff release pgo", "pgo diff v1.0 HEAD --only 'encode/*'"},
               [=](const Arguments& arguments, Progress& progress) -> Reply {
                 const pipeline::Session session(arguments.options, progress);
                 return {report::describe(pipeline::diff(session, ends->first, ends->second))};
               });
  line.add_report_options(diff);
  diff.add_option("before", ends->first, "A variant or a git revision")->required();
  diff.add_option("after", ends->second, "Another")->required();
}

void add_bisect(CommandLine& line) {
  const auto ends = std::make_shared<Ends>();
  CLI::App& bisect =
      line.add("bisect", "Find the option, flag, compiler or commit behind a slowdown",
               {"pgo bisect release wheel-options", "pgo bisect v1.0 HEAD --json"},
               [=](const Arguments& arguments, Progress& progress) -> Reply {
                 const pipeline::Session session(arguments.options, progress);
                 return {report::describe(pipeline::bisect(session, ends->first, ends->second))};
               });
  line.add_timing_options(bisect);
  bisect.add_option("good", ends->first, "The faster variant or git revision")->required();
  bisect.add_option("bad", ends->second, "The slower one")->required();
}

}  // namespace

void add_explaining_commands(CommandLine& line) {
  add_diff(line);
  add_bisect(line);
}

}  // namespace pgokit::cli
