#include "cli/command_line.hpp"
#include "farm/campaign.hpp"
#include "pipeline/benchmarking.hpp"
#include "pipeline/building.hpp"
#include "pipeline/doctor.hpp"
#include "pipeline/init.hpp"
#include "pipeline/plan.hpp"
#include "report/commands.hpp"

namespace pgokit::cli {

using pipeline::Session;

void add_loop_commands(CommandLine& line) {
  line.add("init", "Build the project to find its programs, and write a pgo.toml", {"pgo init"},
           [](const Arguments& arguments, Progress& progress) -> Reply {
             return {report::describe(pipeline::init(arguments.options, progress))};
           });

  CLI::App& run = line.add(
      "run", "Train, search for the fastest recipe, compare and report",
      {"pgo run", "pgo run --variants release,instrumented,pgo   # no search",
       "pgo run --budget 2m --gate --json"},
      [](const Arguments& arguments, Progress& progress) -> Reply {
        return reply_with(pipeline::run_loop(Session(arguments.options, progress)), arguments);
      });
  line.add_timing_options(run);
  add_duration(run, "--search-budget", line.options().search_budget,
               "For the search's builds and races (default 200s or more)");

  line.add_threshold(
      line.add("build", "Build from the stored profile, and verify that it was applied",
               {"pgo-build", "pgo-build --variants release,pgo --json"},
               [](const Arguments& arguments, Progress& progress) -> Reply {
                 return {report::describe(pipeline::build(Session(arguments.options, progress)))};
               }));

  line.add("plan", "List the configurations, and what would be built and why",
           {"pgo plan --only 'encode/*'"},
           [](const Arguments& arguments, Progress& progress) -> Reply {
             return {report::describe(
                 pipeline::plan(Session(arguments.options, progress, Session::Access::read)))};
           });

  line.add("doctor", "Check the compiler and tools", {"pgo doctor"},
           [](const Arguments& arguments, Progress&) -> Reply {
             const auto diagnoses = pipeline::diagnose(arguments.options);
             return {report::describe(diagnoses),
                     std::ranges::all_of(diagnoses, &Diagnosis::ok) ? done : failed};
           });

  const auto history_too = std::make_shared<bool>();
  line.add("clean", "Remove builds and logs; keep profiles and past runs",
           {"pgo clean", "pgo clean --history"},
           [=](const Arguments& arguments, Progress& progress) -> Reply {
             const store::Workspace workspace(arguments.options.root());
             if (fs::exists(workspace.farm())) {
               const Descriptor lock = workspace.lock(progress);
               farm::abandon_campaigns(workspace.farm(), progress);
             }
             return {report::describe_cleaning(workspace.clean(*history_too, progress))};
           })
      .add_flag("--history", *history_too, "Also remove past runs");
}

}  // namespace pgokit::cli
