#include "cli/command_line.hpp"
#include "pipeline/training.hpp"
#include "report/commands.hpp"

namespace pgokit::cli {

using pipeline::Session;

void add_training_commands(CommandLine& line) {
  line.add("train", "Build the instrumented variant, run the workloads, store the profile",
           {"pgo-train", "pgo-train --only 'encode/*model=bpe*'"},
           [](const Arguments& arguments, Progress& progress) -> Reply {
             return {report::describe(pipeline::train(Session(arguments.options, progress)))};
           });
}

}  // namespace pgokit::cli
