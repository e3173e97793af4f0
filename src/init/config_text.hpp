// The pgo.toml that `pgo init` writes.
#pragma once
#include "init/programs.hpp"

namespace pgokit::init {

// Whether it is still the workload that init wrote, which only asks for the version or for help.
bool is_placeholder(const Workload& workload);

// The first of `programs` is the chosen one, and has been built in `folder`. It is run, to find a
// workload that works.
std::string config_text(const Project& project, const std::vector<Program>& programs,
                        const fs::path& folder);

}  // namespace pgokit::init
