#pragma once

#include "model/run.hpp"

namespace pgokit::bench {

// Other tools' results as an unpaired run. Each file is a variant, the first the baseline. In a
// single hyperfine file the commands are the variants; in a single criterion folder, the baselines.
Run import_results(const std::vector<fs::path>& files);

// The same configurations and variants in two stored runs, as an unpaired run.
Run compare_runs(const Run& earlier, const Run& later);

}  // namespace pgokit::bench
