#pragma once

#include "commands/judging.hpp"

namespace pgokit::commands {

// `pgo bench` on a project: compares builds from the stored profiles, and applies the verdict.
GatedRun bench_project(const Options& options, Progress& progress);
GatedRun bench_project(engine::Engine& engine, const choice::Catalog& catalog,
                       const Options& options);

}  // namespace pgokit::commands
