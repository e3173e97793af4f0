// profiles/ is committed, so its texts are redacted as a report's are, and also lose any path that
// is outside the project.
#pragma once

#include "report/privacy.hpp"

namespace pgokit::report {

class CommittedText {
 public:
  explicit CommittedText(const Project& project);

  std::string sentence(std::string text);
  // If that changes it, it gains a tag by which `is_name_of` still knows the configuration.
  std::string configuration(const std::string& name);
  // One of the `args` in [build].
  std::string argument(const std::string& word);

 private:
  Redactor redactor_;
};

}  // namespace pgokit::report
