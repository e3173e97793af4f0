#pragma once

#include "model/explanation.hpp"
#include "pipeline/session.hpp"

namespace pgokit::pipeline {

// `pgo diff`: how two builds differ, and which functions gained or lost time.
Difference diff(const Session& session, const std::string& first, const std::string& second);

}  // namespace pgokit::pipeline
