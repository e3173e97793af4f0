#pragma once

#include "model/results.hpp"
#include "pipeline/session.hpp"

namespace pgokit::pipeline {

// `pgo plan`. It builds and writes nothing.
Plan plan(const Session& session);

}  // namespace pgokit::pipeline
