// Tiny real programs whose calls are known exactly, trained with each compiler.
#pragma once

#include <map>

#include "sandbox/sandbox.hpp"
#include "support/text.hpp"

namespace pgokit::test {

// The parameter is the C compiler's name.
class Counts : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  // A C file in which COUNTED(f) defines a function without branches, REPEAT(n, f) calls it n
  // times, and await(id) gives a child's status.
  void write_source(const std::string& name, const std::string& text) const {
    write("src/" + name, R"(#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile int sink;
#define COUNTED(name) __attribute__((noinline)) void name(void) { sink = 1; }
#define REPEAT(times, call) for (volatile int turn = 0; turn < (times); ++turn) call()
static inline int await(pid_t id) { int status = -1; waitpid(id, &status, 0); return status; }
)" + text + "\n");
  }

  // main.c, with the counted function `work`.
  void write_main(const std::string& body, const std::string& before = "") const {
    write_source("main.c", "COUNTED(work)\n" + before + "\nint main(int argc, char** argv) {\n" +
                               body + "\nreturn 0;\n}");
  }

  // One workload, whose counts are stored unscaled. `build` is a shell line.
  void write_project(const std::string& workload = R"(command = ["{program}"])",
                     const std::string& build = "cc -O2 main.c -o tiny") const {
    write("pgo.toml", "name = 'tiny'\nsource = 'src'\n[train]\nnormalize = false\n[build]\ncc = '" +
                          GetParam() + "'\nprogram = 'tiny'\ncommand = ['sh', '-ec', '''\n" +
                          build + "\n''']\n[[workload]]\nname = 'job'\n" + workload + "\n");
  }

  bool is_gcc() const { return GetParam().starts_with("gcc"); }

  Ran train() const { return must_pgo({"train", "--json", "--jobs", "2"}); }

  std::string counting() const {
    return Json::parse(read("profiles/manifest.json")).at("profile").at("counting");
  }

  // Indirect calls by their target, as the compiler's own tool reads the stored profile.
  std::map<std::string, int> stored_call_targets() const;

  // The share of the stored profile that the optimised build takes up.
  double applied_share() const {
    return must_pgo({"check", "--json"}).json().at("share").get<double>();
  }

  // Training must fail with this code, and store nothing.
  Ran expect_refusal(const std::string& code) const {
    Ran ran = pgo({"train", "--json"});
    EXPECT_EQ(ran.status, 3) << ran;
    EXPECT_EQ(ran.error_code(), code) << ran;
    EXPECT_THAT(ran.err, HasSubstr("job"));
    EXPECT_FALSE(fs::exists(root / "profiles/manifest.json"));
    return ran;
  }

  // For an ending that only continuous counters survive. GCC has none, so it must refuse.
  bool refuses_for_lost_counts() const {
    if (is_gcc()) expect_refusal("counts-lost");
    return is_gcc();
  }
};

}  // namespace pgokit::test
