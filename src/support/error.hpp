// The one error mechanism. Only cli/ catches these, prints them and picks an exit status.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include "support/error_code.hpp"

namespace pgokit {

// Says what went wrong and where (message) and how to mend it (hint).
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message, std::string hint)
      : std::runtime_error(message), code_(code), hint_(std::move(hint)) {}

  ErrorCode code() const { return code_; }
  const std::string& hint() const { return hint_; }

 private:
  ErrorCode code_;
  std::string hint_;
};

// Bad arguments or configuration.
class UsageError : public Error {
  using Error::Error;
};

// A build, workload, tool or validity check failed.
class Failure : public Error {
  using Error::Error;
};

struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

}  // namespace pgokit
