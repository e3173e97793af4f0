#pragma once

#include "pipeline/building.hpp"

namespace pgokit::pipeline {

// Adds what each variant was built from, and needs, to its record in `run`, which has them in the
// same order.
void record_build_facts(const Session& session, const std::vector<Variant>& variants, Run& run);

}  // namespace pgokit::pipeline
