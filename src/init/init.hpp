#pragma once

#include "engine/context.hpp"
#include "model/results.hpp"
#include "support/progress.hpp"

namespace pgokit::init {

// What the user has settled. Whatever is empty is guessed.
struct InitChoices {
  std::string system;
  std::string program;
  Command args;
};

// `pgo init`. It builds the project, which proves its guesses, finds the programs of any build
// system, and gives `pgo run` its release build.
InitResult init(const fs::path& config, const engine::Options& options, Progress& progress,
                const InitChoices& choices = {});

}  // namespace pgokit::init
