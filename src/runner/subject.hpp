#pragma once

#include <string>

#include "model/project.hpp"
#include "support/error.hpp"

namespace pgokit::runner {

// What a configuration is run with: a variant, or one of several commands.
struct Subject {
  std::string name;
  fs::path build;
  fs::path program;
  std::vector<fs::path> libraries;  // the shared libraries that are its own
  Command command;                  // in place of the workload's
  fs::path folder;                  // its own, for its scratch folder and logs
  Environment env;                  // for the workload itself, not for its set-up or checks
};

// A failure that one subject is to blame for.
struct SubjectFailure : Failure {
  SubjectFailure(const Failure& failure, std::string name)
      : Failure(failure), subject(std::move(name)) {}
  std::string subject;
};

// A full disk, a killed supervisor or no free port: no subject or workload is to blame.
bool is_of_the_machine(const Failure& failure);

// Does `work`. A failure of it is the subject's, unless it is of the machine.
template <typename Work>
auto blaming(const Subject& subject, const Work& work) {
  try {
    return work();
  } catch (const Failure& failure) {
    if (is_of_the_machine(failure)) throw;
    throw SubjectFailure(failure, subject.name);
  }
}

// The value of each placeholder.
Values placeholder_values(const Project& project, const Configuration& configuration,
                          const Subject& subject);

// Whether two runs can go on at once without writing the same file.
// `is_allowed` stands for its `overlap = true`.
bool may_overlap(const Workload& workload, bool is_allowed = false);

}  // namespace pgokit::runner
