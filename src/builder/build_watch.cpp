#include "builder/build_watch.hpp"

#include "process/run.hpp"
#include "process/supervisor.hpp"
#include "support/collections.hpp"

namespace pgokit::builder {

using Kind = process::Access::Kind;

void BuildWatch::require(const process::Invocation& invocation, const std::string& what) {
  const process::AccessLog log(process::Watched::without_limit);
  process::Result result;
  try {
    result = process::Supervisor(&log).run({.invocations = {invocation}}).front();
  } catch (...) {
    take_in(log);
    throw;
  }
  const bool was_hindered = take_in(log);
  if (result.ended_with(0)) return;
  if (!was_hindered) throw process::failure_of(ErrorCode::build_failed, what, invocation, result);
  process::require(invocation, ErrorCode::build_failed, what);
}

// The network is no gap: a build that downloads would otherwise do so in every command.
bool BuildWatch::take_in(const process::AccessLog& log) {
  std::vector<process::Access> seen = log.read();
  const auto has_any = [&](Kind kind) {
    return find_by(seen, &process::Access::kind, kind) != nullptr;
  };
  const bool was_hindered = has_any(Kind::hindered);
  has_gap_ |= was_hindered || !has_any(Kind::read);
  for (process::Access& access : seen) {
    if (access.kind <= Kind::replace && !lent_.contains(access.name))
      accesses_.push_back(std::move(access));
  }
  return was_hindered;
}

void BuildWatch::treat_as_absent(const fs::path& file) {
  lent_.insert(file);
  accesses_.push_back({Kind::look, file, ""});
}

void BuildWatch::treat_as_read(const fs::path& file) {
  accesses_.push_back({Kind::read, file, process::stamp_of(file)});
}

std::set<std::string> BuildWatch::untouched(std::set<std::string> files) const {
  for (const process::Access& access : accesses_) {
    if (access.kind != Kind::look) files.erase(access.name);
  }
  return files;
}

}  // namespace pgokit::builder
