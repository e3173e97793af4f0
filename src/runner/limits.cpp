#include "runner/limits.hpp"

#include <fmt/core.h>

namespace pgokit::runner {

std::vector<process::SizeLimit> limits_of(const Workload& workload, const Subject& subject) {
  std::vector<process::SizeLimit> limits = {{subject.folder / "report", most_report_bytes}};
  for (const char* name : {"stdout", "stderr", "setup.log", "server.log", "ready.log", "check.log",
                           "teardown.log", "loader"}) {
    limits.push_back({subject.folder / name, workload.output_limit});
  }
  return limits;
}

void require_room(const std::vector<process::SizeLimit>& limits, const fs::path& folder,
                  const std::string& what) {
  for (const process::SizeLimit& limit : limits) {
    if (!limit.is_exceeded()) continue;
    const bool is_large = disk_use_of(limit.path).bytes > limit.bytes;
    std::error_code still_written;
    fs::remove_all(limit.path, still_written);
    throw Failure(ErrorCode::too_much_output,
                  fmt::format("{} wrote more than {} {} to {}, which has been removed", what,
                              is_large ? limit.bytes >> 20 : limit.files,
                              is_large ? "MiB" : "files", limit.path.string()),
                  "If it should, raise the workload's `output_limit_mib`. The limits on a report's "
                  "size and on the number of files are fixed.");
  }
  if (!is_disk_full(folder)) return;
  std::error_code still_written;
  for (const process::SizeLimit& limit : limits) fs::remove_all(limit.path, still_written);
  fs::remove_all(folder / "scratch", still_written);
  const Failure failure = disk_full(folder);
  throw Failure(failure.code(), failure.what() + (" while running " + what), failure.hint());
}

Failure disk_full(const fs::path& folder) {
  return {ErrorCode::disk_full, "the disk that holds " + folder.string() + " ran out of room",
          "Free some space, perhaps with `pgo clean`, and run the command again."};
}

}  // namespace pgokit::runner
