// Variants that fail while others go on.
#pragma once

#include "engine/build.hpp"
#include "engine/context.hpp"

namespace pgokit::engine {

// A variant that was seen to crash, or to give wrong output.
struct Fault {
  Variant variant;
  ErrorCode code = ErrorCode::workload_failed;
};

// Nothing if the failure blames none of the builds.
std::optional<Fault> fault_among(const std::vector<Build>& builds,
                                 const runner::SubjectFailure& failure);

// Shows the whole error and keeps it in a log, since the next run replaces the files that it
// names. Gives the name with the error's first line.
std::string log_dropped(const std::string& name, const Failure& failure, const Context& context);

}  // namespace pgokit::engine
