#include "cli/command_line.hpp"
#include "commands/build.hpp"
#include "commands/crossval.hpp"
#include "commands/inspect.hpp"
#include "report/binary_report.hpp"
#include "report/commands.hpp"

namespace pgokit::cli {
namespace {

void add_crossval(CommandLine& line) {
  const auto request = std::make_shared<commands::CrossvalRequest>();
  CLI::App& crossval = line.add(
      "crossval",
      "Measure how well the profile serves work that it was not trained on\n"
      "Cross-validation: for each group of configurations, it builds with that group's profile "
      "alone and with all the others', and times those builds. The stored profile is not changed.",
      {"pgo crossval --by model", "pgo crossval --mode leave-one-out --dry-run"},
      [=](const Arguments& arguments, Progress& progress) -> Reply {
        auto [builds, run] = commands::crossval(arguments.options, progress, *request);
        Reply reply{.stored = {.run = std::move(run)}};
        reply.output.json["builds"] = builds;
        return reply;
      });
  line.add_timing_options(crossval);
  crossval
      .add_option(
          "--by", request->by,
          "Group by this key of the matrix, or by workload (default each configuration by itself)")
      ->type_name("AXIS");
  const auto set_mode = [=](const std::string& mode) {
    request->train_on_one = mode != "leave-one-out";
    request->leave_one_out = mode != "train-on-one";
  };
  limit_to(crossval.add_option_function<std::string>("--mode", set_mode,
                                                     "Which builds to make (default both)"),
           {"both", "train-on-one", "leave-one-out"});
  crossval.add_flag("--dry-run", request->dry_run, "Only state the number of builds");
}

}  // namespace

void add_profile_commands(CommandLine& line) {
  line.add_threshold(
      line.add("check",
               "Check that the stored profile still matches the source\n"
               "Builds with the profile, and names the hot functions that changed or are gone. "
               "Exits with status 1 if the profile is stale; `pgo train` renews it.",
               {"pgo check", "pgo check --threshold 95%"},
               [](const Arguments& arguments, Progress& progress) -> Reply {
                 const CheckResult result = commands::check(arguments.options, progress);
                 return {report::describe(result), result.is_fresh() ? done : gate_said_no};
               }));

  add_crossval(line);

  const auto files = std::make_shared<std::vector<fs::path>>();
  line.add("inspect",
           "Show what is in a profile or binary, or how two profiles differ\n"
           "For a profile, it lists the hottest functions. For a binary, it tells how it was built "
           "and what it needs of a machine. It needs no pgo.toml.",
           {"pgo inspect profiles", "pgo inspect old.profdata new.profdata",
            "pgo inspect /usr/bin/tool"},
           [=](const Arguments&, Progress&) -> Reply {
             return {std::visit([](const auto& found) { return report::describe(found); },
                                commands::inspect(*files))};
           })
      .add_option("PATH", *files,
                  "A binary, a profile or a folder of stored profiles; or two profiles")
      ->type_name("PATH")
      ->required()
      ->expected(1, 2);
}

}  // namespace pgokit::cli
