// Takes out of a report what must not be published. A run is redacted before anything is derived
// from it, and through its stored form, so that no format, section or later member can be missed.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "model/run.hpp"
#include "report/output.hpp"

namespace pgokit::report {

// Their flags, and their build options as NAME=value.
std::vector<std::string> settings_of(const std::vector<VariantRecord>& variants);

class Redactor {
 public:
  // Besides `words`, it finds anyone's home folder, and any value in NAME=value that is not public.
  explicit Redactor(const std::vector<PrivateWord>& words);
  // Also with the run's own words.
  Redactor(const std::vector<PrivateWord>& words, const Run& run);

  // Flags and options whose values are known to the end, so that a space cannot cut one short.
  void learn(const std::vector<std::string>& settings);

  // Names that differed still do.
  void redact(Run& run);
  void redact(Output& output);
  void redact(Json& json);
  void redact(std::string& text);

 private:
  struct Replacement {
    size_t length = 0;
    std::string stand_in;
  };

  std::string masked(std::string_view text);
  Replacement private_part(std::string_view text, size_t at);
  std::string masked_command(const std::string& line);
  void keep_distinct(const std::vector<std::string>& names);
  std::string numbered(const std::string& stand_in, std::string_view text);

  // By first letter. In this order, a word comes before any that it starts with.
  std::map<char, std::map<std::string, std::string, std::greater<>>> words_;
  std::map<std::string, std::set<std::string>> axes_;
  std::map<std::string, std::map<std::string, size_t, std::less<>>> numbers_;
  std::unordered_map<std::string, std::string> redacted_;
};

}  // namespace pgokit::report
