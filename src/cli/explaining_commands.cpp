#include "cli/command_line.hpp"
#include "commands/bisect.hpp"
#include "commands/diff.hpp"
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
      line.add("diff",
               "Show how two builds differ, and which functions gained or lost time\n"
               "Compares their compilers, options and binaries. To time functions it needs perf.",
               {"pgo diff release pgo", "pgo diff v1.0 HEAD --only 'encode/*'"},
               [=](const Arguments& arguments, Progress& progress) -> Reply {
                 return {report::describe(
                     commands::diff(arguments.options, progress, ends->first, ends->second))};
               });
  line.add_report_options(diff);
  diff.add_option("BEFORE", ends->first, "A variant, such as release, or a git revision")
      ->type_name("BEFORE")
      ->required();
  diff.add_option("AFTER", ends->second, "The variant or revision to compare with it")
      ->type_name("AFTER")
      ->required();
}

void add_bisect(CommandLine& line) {
  const auto ends = std::make_shared<Ends>();
  CLI::App& bisect =
      line.add("bisect",
               "Find the option, flag, compiler or commit behind a slowdown\n"
               "Builds and times what lies between two variants or two git revisions, until it has "
               "the differences that make BAD slower than GOOD.",
               {"pgo bisect release wheel-options", "pgo bisect v1.0 HEAD --json"},
               [=](const Arguments& arguments, Progress& progress) -> Reply {
                 return {report::describe(
                     commands::bisect(arguments.options, progress, ends->first, ends->second))};
               });
  line.add_timing_options(bisect);
  bisect.add_option("GOOD", ends->first, "The faster variant or git revision")
      ->type_name("GOOD")
      ->required();
  bisect.add_option("BAD", ends->second, "The slower one")->type_name("BAD")->required();
}

}  // namespace

void add_explaining_commands(CommandLine& line) {
  add_diff(line);
  add_bisect(line);
}

}  // namespace pgokit::cli
