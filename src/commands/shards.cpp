#include "commands/shards.hpp"

#include "commands/train.hpp"
#include "farm/shard_set.hpp"
#include "process/interrupt.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::commands {
namespace {

// The counts that a merge will want, before any profile exists. The plain ones come first.
std::vector<engine::Collection> first_rounds(const engine::Engine& engine,
                                             const std::vector<std::string>& named) {
  std::vector<engine::Collection> rounds(1);
  const choice::Catalog catalog(engine.project(), engine.toolchains);
  for (const Variant& variant : variants_to_train(engine, catalog, named)) {
    if (!variant.recipe.profile) continue;
    const engine::Collection wanted = engine.collector.collection_for(variant);
    if (auto* round = find_by(rounds, &engine::Collection::name, wanted.name())) {
      append(round->added, wanted.added);
    } else {
      rounds.push_back(wanted);
    }
  }
  return rounds;
}

}  // namespace

ShardResult train_shard(const Options& options, Progress& progress, farm::ShardId id,
                        const fs::path& output) {
  engine::Engine engine(load_project(options), options.engine, progress);
  farm::require_room_for_shard(output);
  const farm::Checkout checkout(engine.project());
  const auto start = fs::file_time_type::clock::now();
  farm::Shard shard{.id = id,
                    .only = options.engine.only,
                    .variants = options.variants,
                    .config = checkout.config_digest(),
                    .circumstances = checkout.circumstances(),
                    .sources = checkout.sources()};
  std::vector<Configuration> trained;
  std::vector<train::Footprint> footprints;
  for (engine::Collection round : first_rounds(engine, options.variants)) {
    round.shard = id;
    const engine::Collected collected =
        engine.collector.collect(round, engine.context.workspace.training() / round.name());
    const auto& profiles = collected.training.profiles;
    shard.rounds.push_back(
        {round.round(), engine.toolchains.compilers(round.recipe).id, collected.counting,
         collected.listing.size(), Digest().add("listing", shell_line(collected.listing)).hex(),
         map_to_vector(profiles, farm::shard_profile), collected.training.findings});
    append(footprints, collected.footprints);
    append(trained, map_to_vector(profiles, &train::ConfigurationProfile::configuration));
  }
  shard.inputs = checkout.inputs(trained, footprints, start);

  process::throw_if_interrupted();
  farm::require_room_for_shard(output);
  farm::write_shard(shard, output);
  const farm::Round& plain = shard.rounds.front();
  return {plain.profiles.size(), plain.total, plain.findings};
}

TrainResult merge_shards(const std::vector<fs::path>& folders, Options options,
                         Progress& progress) {
  progress.stage(Stage::checking, "the shards");
  options.engine.shards = std::make_shared<const farm::ShardSet>(folders);
  const farm::Shard& first = options.engine.shards->first();
  if (!options.engine.only.empty() && options.engine.only != first.only) {
    throw UsageError(ErrorCode::bad_usage,
                     "--only is not what " + first.title() + " was trained with",
                     "Leave it out: the merge takes it from the shards.");
  }
  options.engine.only = first.only;
  if (options.variants.empty()) options.variants = first.variants;
  engine::Engine engine(load_project(options), options.engine, progress);
  options.engine.shards->require_match(engine.project());
  progress.stage(Stage::merging, count_of(first.id.count, "shard"));
  return train(engine, options.variants);
}

}  // namespace pgokit::commands
