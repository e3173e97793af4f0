// Takes out of a report what must not be published. A run is redacted before anything is derived
// from it, and through its stored form, so that no format, section or later member can be missed.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "model/run.hpp"
#include "report/output.hpp"

namespace pgokit::report {

class Redactor {
 public:
  // Besides `words`, it finds anyone's home folder, and the values in `NAME=value command`.
  explicit Redactor(const std::vector<PrivateWord>& words);
  // Also with the run's own words.
  Redactor(const std::vector<PrivateWord>& words, const Run& run);

  // Names that differed still do.
  void redact(Run& run);
  void redact(Output& output);
  void redact(Json& json);

 private:
  void redact(std::string& text);
  std::string masked(std::string_view text);
  std::string without_assignments(std::string_view text);
  std::string without_words(std::string_view text);
  std::string masked_command(const std::string& line);
  void keep_distinct(const std::vector<std::string>& names);
  std::string numbered(const std::string& stand_in, std::string_view text);

  std::map<char, std::vector<PrivateWord>> words_;  // by first letter, the longest first
  // A run holds commands, where NAME=value anywhere is a setting. Other text may list build
  // options.
  bool is_for_a_run_ = false;
  std::set<std::string, std::less<>> axes_;
  std::map<std::string, std::map<std::string, size_t, std::less<>>> numbers_;
  std::unordered_map<std::string, std::string> redacted_;
};

}  // namespace pgokit::report
