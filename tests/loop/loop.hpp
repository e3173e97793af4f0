// The program and the look-ups that the tests of the loop share.
#pragma once

#include "sandbox/sandbox.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::test {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

// `tiny add N` and `tiny mix N` call the function of that name N times, from a loop of its own.
inline const std::string two_modes = R"(#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static volatile int sink;
__attribute__((noinline)) static void add(void) { sink += 1; }
__attribute__((noinline)) static void mix(void) { sink ^= 3; }
__attribute__((noinline)) void add_many(int n) { while (n-- > 0) add(); }
__attribute__((noinline)) void mix_many(int n) { while (n-- > 0) mix(); }
int main(int argc, char** argv) {
  if (argc < 3) return 2;
  if (strcmp(argv[1], "add") == 0) add_many(atoi(argv[2]));
  else mix_many(atoi(argv[2]));
  printf("%d\n", sink);
  return 0;
}
)";

inline const std::string add_workload = R"([[workload]]
name = "job"
command = ["{program}", "add", "{n}"]
train = { n = 1000 }
eval = { n = 2000 }
)";

// Trains on and times job.sh, which `write_job` makes.
inline const std::string script_workload = R"([[workload]]
name = "job"
command = ["./job.sh", "{program}"]
)";

class Loop : public Sandbox {
 protected:
  void write_tiny(const std::string& rest = add_workload) const {
    write_c_project(two_modes, rest);
  }

  // A script that runs the program, then `body`, with the name of its build in $variant.
  void write_job(const std::string& body) const {
    write_script("job.sh", R"sh("$1" "${2:-add}" "${3:-10}"
for build in .pgo/build/*; do [ "$build" -ef "${1%/*}" ] && variant=${build##*/}; done
report() { printf 'iteration %s ms\n' "$1" "$1" >> "$PGOKIT_REPORT"; }
)sh" + body);
  }

  void replace_in(const fs::path& file, const std::string& from, const std::string& to) const {
    const std::string text = read(file);
    ASSERT_THAT(text, HasSubstr(from));
    write(file, replace_all(text, from, to));
  }

  // A command that times, with the fewest rounds.
  Ran briefly(Command arguments) const {
    append(arguments, {"--budget", "1ms"});
    return pgo(arguments);
  }

  // The JSON of a command that must succeed.
  Json result_of(Command arguments) const {
    append(arguments, {"--json", "--budget", "1ms"});
    return must_pgo(arguments).json();
  }

  Ran expect_error(Command arguments, int status, const std::string& code) const {
    arguments.emplace_back("--json");
    Ran ran = briefly(arguments);
    EXPECT_EQ(ran.status, status) << ran;
    EXPECT_EQ(ran.error_code(), code) << ran;
    return ran;
  }

  Json manifest() const { return Json::parse(read("profiles/manifest.json")); }

  // The names and contents of the stored files.
  std::string stored_files() const {
    return must({"sh", "-c", "cksum profiles/*; ls -A profiles"}).out;
  }
};

// One text member of each object in a list.
inline std::vector<std::string> column(const Json& list, const std::string& key) {
  return map_to_vector(list, [&](const Json& each) { return each.at(key).get<std::string>(); });
}

// The first object in a list whose `key` is `value`.
inline Json entry(const Json& list, const std::string& key, const std::string& value) {
  for (const Json& each : list) {
    if (each.at(key) == value) return each;
  }
  throw std::runtime_error("no " + key + " is " + value + " in " + list.dump());
}

}  // namespace pgokit::test
