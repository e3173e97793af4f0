#include <fmt/core.h>

#include "cli/command_line.hpp"
#include "commands/shards.hpp"
#include "commands/train.hpp"
#include "farm/task.hpp"
#include "report/commands.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::cli {
namespace {

struct Sharding {
  std::optional<farm::ShardId> id;
  fs::path output;
};

Reply train_shard(const commands::Options& options, Progress& progress, const Sharding& sharding) {
  const commands::ShardResult result =
      commands::train_shard(options, progress, *sharding.id, sharding.output);
  const fs::path folder = fs::canonical(sharding.output);
  const std::string text =
      fmt::format("Shard {} trained on {} of {}: {}", sharding.id->text(), result.trained,
                  count_of(result.total, "configuration"), folder.string());
  report::Output output{
      {{"", {report::Paragraph{text}}}},
      {{"shard", sharding.id->text()}, {"output", folder}, {"configurations", result.trained}}};
  report::add_findings(output, result.findings);
  return {output};
}

void add_train(CommandLine& line) {
  const auto sharding = std::make_shared<Sharding>();
  CLI::App& train =
      line.add("train",
               "Run the workloads on an instrumented build, and store the profile\n"
               "Stores in profiles/ what the chosen variant and --variants need. Only the "
               "configurations whose inputs changed run again.",
               {"pgo-train", "pgo-train --variants pgo-lto",
                "pgo-train --shard 2/4 --output shard-2", "pgo-train --executor slurm"},
               [=](const Arguments& arguments, Progress& progress) -> Reply {
                 if (sharding->id) return train_shard(arguments.options, progress, *sharding);
                 return {report::describe(commands::train(arguments.options, progress))};
               });
  const auto read_shard = [=](const std::string& text) {
    sharding->id = farm::ShardId::parse(text);
    if (!sharding->id)
      throw CLI::ValidationError("--shard", "'" + text + "' is not one of 1/N to N/N, such as 2/4");
  };
  CLI::Option* shard = train.add_option_function<std::string>(
      "--shard", read_shard,
      "Train on part I of N of the configurations, for `pgo merge`; needs --output");
  CLI::Option* output = train.add_option("-o,--output", sharding->output,
                                         "The folder to write the shard to; needs --shard");
  shard->type_name("I/N")->needs(output);
  output->type_name("DIR")->needs(shard);

  static const std::map<std::string, Counting> counters = {{"plain", Counting::plain},
                                                           {"atomic", Counting::atomic},
                                                           {"continuous", Counting::continuous}};
  limit_to(
      train.add_option_function<std::string>(
          "--counters",
          [&line](const std::string& name) { line.options().engine.counters = counters.at(name); },
          "The kind of counters to start with (default plain). Training moves to a sturdier "
          "kind by itself, on seeing threads or a killed process"),
      map_to_vector(counters, [](const auto& entry) { return entry.first; }));
}

void add_merge(CommandLine& line) {
  const auto folders = std::make_shared<std::vector<fs::path>>();
  line.add("merge",
           "Store the profile from the shards of `pgo-train --shard`\n"
           "Checks that every shard is there, and that all were trained alike on the same source.",
           {"pgo merge shard-1 shard-2 shard-3 shard-4", "pgo merge shards --json"},
           [=](const Arguments& arguments, Progress& progress) -> Reply {
             return {
                 report::describe(commands::merge_shards(*folders, arguments.options, progress))};
           })
      .add_option("DIR", *folders, "Each a shard, or a folder of shards")
      ->type_name("DIR")
      ->required();
}

// What a Slurm job runs. The help leaves it out.
void add_task(CommandLine& line) {
  const auto folder = std::make_shared<fs::path>();
  const auto number = std::make_shared<size_t>();
  CLI::App& task = line.add("farm-task", "Run one task of a Slurm job that pgo submitted", {},
                            [=](const Arguments&, Progress& progress) -> Reply {
                              farm::run_task(farm::JobFolder(*folder), *number, progress);
                              return {};
                            });
  task.group("");
  task.add_option("folder", *folder)->required();
  task.add_option("number", *number)->required();
}

}  // namespace

void add_training_commands(CommandLine& line) {
  add_train(line);
  add_merge(line);
  add_task(line);
}

}  // namespace pgokit::cli
