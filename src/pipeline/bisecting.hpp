#pragma once

#include "model/bisection.hpp"
#include "pipeline/session.hpp"

namespace pgokit::pipeline {

// `pgo bisect`: first among the settings that differ; then, if the revision is to blame, among the
// commits.
Bisection bisect(const Session& session, const std::string& good, const std::string& bad);

}  // namespace pgokit::pipeline
