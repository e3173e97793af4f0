// Tiny real projects for each compiler and build system.
#pragma once

#include "sandbox/sandbox.hpp"
#include "support/text.hpp"

namespace pgokit::test {

using testing::Contains;
using testing::ElementsAre;

// Stands for the compiler that $PGOKIT_TEST_GCC names.
inline const std::string current_gcc = "current-gcc";

inline const std::string job = R"([[workload]]
name = "job"
command = ["{program}", "100"]
)";

class Toolchains : public Sandbox {
 protected:
  // Empty if the current GCC is wanted, and none is named.
  static std::string compiler_for(const std::string& name) {
    return name == current_gcc ? environment_value("PGOKIT_TEST_GCC") : name;
  }

  // `tiny N` calls the static function `work` N times, from `drive` in lib/part.c.
  void write_c_sources() const {
    write("src/main.c", R"(#include <stdlib.h>
void drive(int times);
int main(int argc, char** argv) {
  drive(argc > 1 ? atoi(argv[1]) : 0);
  return 0;
}
)");
    write("src/lib/part.c", R"(static volatile int sink;
__attribute__((noinline)) static void work(void) { sink = 1; }
void drive(int times) {
  for (volatile int turn = 0; turn < times; ++turn) work();
}
)");
  }

  // Changes the control flow of both hot functions.
  void rewrite_hot_c() const {
    replace_in("src/lib/part.c", "sink = 1;", "while (sink > 5) sink = sink - 2;");
    replace_in("src/lib/part.c", "work();", "if (sink != 9) work();");
  }

  // `system` is "cmake", "meson" or "make". Gives the lines that it needs in [build].
  std::string write_build_file(const std::string& system) const {
    if (system == "cmake") {
      write("src/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(tiny C)
add_compile_options(-Wall -Werror)
add_library(part STATIC lib/part.c)
add_executable(tiny main.c)
target_link_libraries(tiny part)
)");
    } else if (system == "meson") {
      write("src/meson.build", R"(project('tiny', 'c', default_options: ['werror=true'])
executable('tiny', 'main.c', link_with: static_library('part', 'lib/part.c'))
)");
    } else {
      write("src/Makefile",
            "CC = gcc\nCFLAGS = -O2 -Wall -Werror\n"
            "tiny: main.o libpart.a\n\t$(CC) -o $@ $^\n"
            "libpart.a: lib/part.o\n\tar rcs $@ $^\n");
      return "command = ['make']\n";
    }
    return "";
  }

  static std::string shell_build(const std::string& lines) {
    return "command = ['sh', '-ec', '''\n" + lines + "\n''']\n";
  }

  // `build` goes into [build]. Counts are stored unscaled.
  void write_config(const std::string& cc, const std::string& build,
                    const std::string& workloads = job, const std::string& program = "tiny") const {
    write("pgo.toml", "name = 'tiny'\nsource = 'src'\n[train]\nnormalize = false\n[build]\ncc = '" +
                          cc + "'\nprogram = '" + program + "'\n" + build + workloads);
  }

  void replace_in(const fs::path& file, const std::string& from, const std::string& to) const {
    const std::string text = read(file);
    ASSERT_THAT(text, HasSubstr(from));
    write(file, replace_all(text, from, to));
  }

  // Continues in `folder`, with no builds.
  void move_checkout(const fs::path& folder) {
    fs::remove_all(root / ".pgo");
    fs::create_directories(root / folder);
    for (const char* name : {"src", "pgo.toml", "profiles"}) {
      if (fs::exists(root / name)) fs::rename(root / name, root / folder / name);
    }
    root /= folder;
  }

  // Each file's name and contents.
  std::string source_state() const {
    return shell("find src | sort; find src -type f | sort | xargs cksum").out;
  }

  Ran train() const { return must_pgo({"train", "--json", "--jobs", "2"}); }

  Ran run_briefly() const {
    return pgo({"run", "--json", "--variants", "release,instrumented,pgo", "--budget", "1ms"});
  }

  // The share of the stored profile that the optimised build takes up.
  double applied_share() const {
    const Ran ran = pgo({"check", "--json"});
    if (ran.status > 1) throw std::runtime_error(testing::PrintToString(ran));
    return ran.json().at("share").get<double>();
  }

  void expect_stale() const {
    const Ran ran = pgo({"build", "--json"});
    ASSERT_EQ(ran.status, 3) << ran;
    EXPECT_EQ(ran.error_code(), "stale-profile") << ran;
  }
};

// The package "tiny". `tiny N` calls `work` N times.
class Cargo : public Toolchains {
 protected:
  static std::string package(const std::string& name) {
    return "[package]\nname = '" + name + "'\nversion = '1.0.0'\nedition = '2021'\n";
  }

  // A function without branches, under its plain name.
  static std::string counted(const std::string& name) {
    return "#[no_mangle] #[inline(never)] pub fn " + name + "() { std::hint::black_box(\"" + name +
           "\"); }\n";
  }

  // `body` has the argument in `times`.
  static std::string main_with(const std::string& body) {
    return counted("work") +
           "fn main() {\nlet times: u32 = std::env::args().nth(1).and_then(|word| "
           "word.parse().ok()).unwrap_or(0);\n" +
           body + "\n}\n";
  }

  void write_crate(const std::string& body = "for _ in 0..times { work(); }",
                   const std::string& manifest = "") const {
    write("src/Cargo.toml", package("tiny") + manifest);
    write("src/src/main.rs", main_with(body));
    write_config("clang-22", "");
  }
};

}  // namespace pgokit::test
