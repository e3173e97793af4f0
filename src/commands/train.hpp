// `pgo train`, and the parts of it that `pgo run` and shards use.
#pragma once

#include "choice/choice.hpp"
#include "commands/options.hpp"
#include "engine/engine.hpp"
#include "model/results.hpp"

namespace pgokit::commands {

TrainResult train(const Options& options, Progress& progress);
TrainResult train(engine::Engine& engine, const std::vector<std::string>& named);

// All that `train` would make profiles for.
std::vector<Variant> variants_to_train(const engine::Engine& engine, const choice::Catalog& catalog,
                                       const std::vector<std::string>& named);

// The one optimised variant of pgokit's among `named`, if there is just one.
std::optional<Variant> only_one_named(const choice::Catalog& catalog,
                                      const std::vector<std::string>& named);

// Whose steps the user's optimised variants take: those of `chosen`, or else the plain profile.
Recipe model_for(const std::optional<Variant>& chosen);

// Those that are named or were asked for before, and the user's optimised ones, which take the
// steps of `model`.
std::vector<Variant> others_to_train(const Project& project, const choice::Catalog& catalog,
                                     const std::vector<std::string>& named, const Recipe& model);

// What the stored profile would lose if one that --only or another --config file narrows
// took its place.
std::optional<std::string> loss_by_narrowing(engine::Engine& engine, const Manifest& stored);

// Puts the plain profile and those of `variants` in the choice's manifest, with the contributions
// to the profile of `model`.
Findings store_training(engine::Engine& engine, choice::Choice& choice, const Recipe& model,
                        const std::vector<Variant>& variants);

}  // namespace pgokit::commands
