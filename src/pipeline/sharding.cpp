#include "pipeline/sharding.hpp"

#include "farm/shard_set.hpp"
#include "pipeline/recipes.hpp"
#include "pipeline/training.hpp"
#include "process/interrupt.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::pipeline {
namespace {

// The instrumented builds that store_profiles will want counts of, before any profile exists.
std::vector<farm::RoundId> first_rounds(const Session& session) {
  std::vector<farm::RoundId> rounds(1);  // the plain one
  for (const WantedVariant& wanted : variants_to_store(session, standing_choice(session, true))) {
    if (!wanted.candidate.has(step::profile)) continue;
    const auto steps = reshaping_steps(session.toolchain(wanted.owner), wanted.candidate);
    auto round = std::ranges::find_if(rounds, [&](const farm::RoundId& each) {
      return each.owner == wanted.owner && each.steps == steps;
    });
    if (round == rounds.end()) round = rounds.insert(round, {wanted.owner, steps, {}});
    append(round->added, added_configurations(wanted.candidate));
  }
  return rounds;
}

}  // namespace

ShardResult train_shard(const Session& session, farm::ShardId id, const fs::path& output) {
  farm::require_room_for_shard(output);
  const farm::Checkout checkout(session.project);
  const auto start = fs::file_time_type::clock::now();
  farm::Shard shard{.id = id,
                    .only = session.options.only,
                    .variants = session.options.variants,
                    .config = checkout.config_digest(),
                    .circumstances = checkout.circumstances(),
                    .sources = checkout.sources()};
  std::vector<Configuration> trained;
  std::vector<train::Footprint> footprints;
  for (const farm::RoundId& round : first_rounds(session)) {
    const std::string name = instrumented_name(round.owner, round.steps);
    const Collected collected =
        collect_profiles(session, {.build = name,
                                   .recipe = {.steps = round.steps, .owner = round.owner},
                                   .folder = session.workspace.training() / name,
                                   .added = round.added,
                                   .shard = id});
    const auto& profiles = collected.training.profiles;
    shard.rounds.push_back(
        {round, session.compilers(round.owner).id, collected.counting, collected.listing.size(),
         Digest().add("listing", shell_line(collected.listing)).hex(),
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
  options.shards = std::make_shared<const farm::ShardSet>(folders);
  const farm::Shard& first = options.shards->first();
  if (!options.only.empty() && options.only != first.only) {
    throw UsageError(ErrorCode::bad_usage, "--only is not what " + first.title() + " was trained with",
                     "Leave it out: the merge takes it from the shards.");
  }
  options.only = first.only;
  if (options.variants.empty()) options.variants = first.variants;
  const Session session(options, progress);
  options.shards->require_match(session.project);
  progress.stage(Stage::merging, count_of(first.id.count, "shard"));
  return train(session);
}

}  // namespace pgokit::pipeline
