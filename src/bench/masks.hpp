// Text that differs between variants although they do the same: where each one is, and when it was
// built. Outputs are compared with a stand-in in its place.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/subject.hpp"

namespace pgokit::bench {

struct Mask {
  std::string text;
  std::string stand_in;
};

class Masks {
 public:
  // `subjects` are all that will be compared with each other.
  Masks(const Project& project, std::vector<const runner::Subject*> subjects);

  std::vector<Mask> of(const runner::Subject& subject);

 private:
  std::vector<Mask> find_common() const;

  std::string workspace_;
  std::vector<const runner::Subject*> subjects_;
  std::optional<std::vector<Mask>> common_;  // found when first needed, since that reads programs
};

// Passes on a file from `start`, masked, in pieces of any size. It needs little memory.
void read_masked(const fs::path& file, uintmax_t start, std::vector<Mask> masks,
                 const std::function<void(std::string_view)>& take);

}  // namespace pgokit::bench
