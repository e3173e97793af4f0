// A temporary project folder in which a test runs the installed pgo.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "support/files.hpp"
#include "support/json.hpp"
#include "support/shell.hpp"

namespace pgokit::test {

using testing::HasSubstr;
using testing::Not;

struct Ran {
  int status = 0;
  std::string out;
  std::string err;

  Json json() const { return Json::parse(out); }
  std::string error_code() const { return json().at("error").at("code"); }
  std::vector<std::string> finding_codes() const;
};

std::ostream& operator<<(std::ostream& stream, const Ran& ran);

class Sandbox : public testing::Test {
 protected:
  Sandbox();
  ~Sandbox() override;

  // Relative paths start at `root`, where commands also run. Missing folders are made.
  void write(const fs::path& file, const std::string& text) const;
  void write_script(const fs::path& file, const std::string& body) const;
  std::string read(const fs::path& file) const;

  // With pgo on PATH, and without this machine's $CC, $CXX and compiler flags.
  Ran run(const Command& command, const Environment& env = {}) const;
  Ran shell(const std::string& line) const { return run({"sh", "-c", line}); }
  Ran pgo(Command arguments) const;

  // As `run` and `pgo`, but any status other than 0 ends the test.
  Ran must(const Command& command, const Environment& env = {}) const;
  Ran must_pgo(Command arguments) const;

  // The project "tiny": main.c, compiled by one command to the program "tiny". `rest` ends its
  // pgo.toml, inside [build] until it opens another table. It does not search.
  void write_c_project(const std::string& main_c, const std::string& rest) const;

  // The largest counter of a function in the stored profile; 0 if it never ran. For a function
  // without branches, that is the number of calls.
  uint64_t stored_count(const std::string& function) const;

  fs::path root;

 private:
  fs::path top_;
};

}  // namespace pgokit::test
