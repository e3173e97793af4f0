// Running tools, and saying what went wrong in a way that the user can repeat.
#pragma once

#include <optional>

#include "process/invocation.hpp"
#include "support/error.hpp"

namespace pgokit::process {

Result run(const Invocation& invocation);

// What a quick query prints on both streams, or nothing if it fails.
std::optional<std::string> ask(const Command& command, const fs::path& directory = {});

// Runs a tool, and fails with `code` unless it exits 0.
void require(const Invocation& invocation, ErrorCode code, const std::string& what);

// The invocation as a line to paste into a shell.
std::string pasteable(const Invocation& invocation);

// "`what` exited with status 1", with the end of the log and the command to paste.
Failure failure_of(ErrorCode code, const std::string& what, const Invocation& invocation,
                   const Result& result);
Failure failure_with_log(ErrorCode code, const std::string& problem, const Invocation& invocation,
                         const std::string& remedy = {});

}  // namespace pgokit::process
