// How much a run may write to the files that pgo gives it.
#pragma once

#include <vector>

#include "process/size_limit.hpp"
#include "runner/subject.hpp"

namespace pgokit::runner {

// Of a file that pgo parses: a program's own timings, or a harness's list of cases.
constexpr uintmax_t most_report_bytes = uintmax_t{256} << 20;

std::vector<process::SizeLimit> limits_of(const Workload& workload, const Subject& subject);

// Throws if `what` went past a limit, or if the disk of `folder` is full, when nothing that it
// wrote can be trusted. Either way it first removes what is to blame.
void require_room(const std::vector<process::SizeLimit>& limits, const fs::path& folder,
                  const std::string& what);

Failure disk_full(const fs::path& folder);

}  // namespace pgokit::runner
