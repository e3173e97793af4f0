#include "cli/command_line.hpp"
#include "pipeline/building.hpp"
#include "pipeline/crossval.hpp"
#include "pipeline/inspect.hpp"
#include "report/binary_report.hpp"
#include "report/commands.hpp"

namespace pgokit::cli {
namespace {

using pipeline::Session;

void add_crossval(CommandLine& line) {
  const auto request = std::make_shared<pipeline::CrossvalRequest>();
  CLI::App& crossval =
      line.add("crossval", "What can a configuration that was not trained on expect?",
               {"pgo crossval --by model", "pgo crossval --mode leave-one-out --dry-run"},
               [=](const Arguments& arguments, Progress& progress) -> Reply {
                 const Session session(arguments.options, progress);
                 const size_t builds = pipeline::count_crossval_builds(session, *request);
                 Reply reply;
                 if (!request->dry_run) reply.stored.run = pipeline::crossval(session, *request);
                 reply.output.json["builds"] = builds;
                 return reply;
               });
  line.add_timing_options(crossval);
  crossval.add_option("--by", request->by, "Group by this axis, or by workload")->type_name("AXIS");
  const auto set_mode = [=](const std::string& mode) {
    request->train_on_one = mode != "leave-one-out";
    request->leave_one_out = mode != "train-on-one";
  };
  crossval
      .add_option_function<std::string>("--mode", set_mode, "Which builds to make (default both)")
      ->check(CLI::IsMember({"both", "train-on-one", "leave-one-out"}));
  crossval.add_flag("--dry-run", request->dry_run, "Only state the number of builds");
}

}  // namespace

void add_profile_commands(CommandLine& line) {
  line.add_threshold(
      line.add("check", "Is the stored profile still fresh? Exit 1 if not",
               {"pgo check", "pgo check --threshold 95%"},
               [](const Arguments& arguments, Progress& progress) -> Reply {
                 const CheckResult result = pipeline::check(Session(arguments.options, progress));
                 return {report::describe(result), result.is_fresh() ? done : gate_said_no};
               }));

  add_crossval(line);

  const auto files = std::make_shared<std::vector<fs::path>>();
  line.add("inspect", "What is in a profile or binary; how two profiles differ",
           {"pgo inspect profiles", "pgo inspect old.profdata new.profdata",
            "pgo inspect /usr/bin/tool"},
           [=](const Arguments&, Progress&) -> Reply {
             return {std::visit([](const auto& found) { return report::describe(found); },
                                pipeline::inspect(*files))};
           })
      .add_option("files", *files, "One file, or two profiles")
      ->required()
      ->expected(1, 2);
}

}  // namespace pgokit::cli
