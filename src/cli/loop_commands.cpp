#include "builder/build_systems.hpp"
#include "cli/command_line.hpp"
#include "commands/build.hpp"
#include "commands/doctor.hpp"
#include "commands/plan.hpp"
#include "commands/run.hpp"
#include "farm/campaign.hpp"
#include "init/init.hpp"
#include "report/commands.hpp"

namespace pgokit::cli {

void add_loop_commands(CommandLine& line) {
  const auto choices = std::make_shared<init::InitChoices>();
  CLI::App& init_command =
      line.add("init",
               "Write a pgo.toml for the project in this folder\n"
               "Builds the project in .pgo/ to find its programs, and changes none of its files. "
               "Then give pgo.toml workloads that are like what your users run.",
               {"pgo init", "pgo init --program bench:parse",
                "pgo init --system autotools -- --disable-nls"},
               [=](const Arguments& arguments, Progress& progress) -> Reply {
                 return {report::describe(init::init(
                     arguments.options.config, arguments.options.engine, progress, *choices))};
               });
  limit_to(init_command.add_option("--system", choices->system,
                                   "The build system, where the project has several"),
           builder::build_system_names());
  init_command
      .add_option("--program", choices->program, "The program to optimise (default the likeliest)")
      ->type_name("NAME");
  init_command
      .add_option("ARG", choices->args,
                  "After --, options for the build system, kept as 'args' in pgo.toml")
      ->type_name("ARG");

  CLI::App& run = line.add(
      "run",
      "Train, search for the fastest build, compare and report\n"
      "The whole job. It stores the profile in profiles/, times the chosen build against release, "
      "and gives a verdict: ship, hold or inconclusive. With --variants it compares those builds "
      "and does not search. What is up to date is not done again.",
      {"pgo run", "pgo run --variants release,instrumented,pgo   # no search",
       "pgo run --budget 2m --gate --json"},
      [](const Arguments& arguments, Progress& progress) -> Reply {
        return reply_with(commands::run(arguments.options, progress), arguments);
      });
  line.add_timing_options(run);
  add_duration(run, "--search-budget", line.options().search_budget,
               "Time for the search to build and try candidates (default 200s, or that of 20 "
               "release builds if longer)");

  line.add_threshold(
      line.add("build",
               "Build from the stored profile, and verify that it was applied\n"
               "Builds the chosen variant, or --variants, and prints where each program is. It "
               "never trains, and fails if the profile is stale or from another compiler.",
               {"pgo-build", "pgo-build --variants release,pgo --json"},
               [](const Arguments& arguments, Progress& progress) -> Reply {
                 return {report::describe(commands::build(arguments.options, progress))};
               }));

  line.add("plan",
           "List the configurations, and what would be built and why\n"
           "A configuration is one combination of the values in a workload's matrix. Nothing is "
           "built, trained or timed.",
           {"pgo plan --only 'encode/*'"},
           [](const Arguments& arguments, Progress& progress) -> Reply {
             return {report::describe(commands::plan(arguments.options, progress))};
           });

  line.add("doctor",
           "Check the compiler and tools\n"
           "Says what is missing for this project, and which package has it. Exits with status 3 "
           "if anything is.",
           {"pgo doctor"}, [](const Arguments& arguments, Progress&) -> Reply {
             const auto diagnoses = commands::diagnose(arguments.options);
             return {report::describe(diagnoses),
                     std::ranges::all_of(diagnoses, &Diagnosis::ok) ? done : failed};
           });

  const auto history_too = std::make_shared<bool>();
  line.add("clean",
           "Remove builds and logs; keep profiles and past runs\n"
           "Frees the space that builds, logs and the cache take in .pgo/, and cancels the "
           "project's Slurm jobs. It never touches profiles/.",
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
