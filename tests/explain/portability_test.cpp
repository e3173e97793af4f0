#include "explain/project.hpp"

namespace pgokit::test {
namespace {

const std::string sum = "{ for (int i = 0; i < n; ++i) x[i] += x[i] * 3; }\n";
const std::string caller = "float x[64];\nint main(int n, char** words) { CALL; return x[1]; }\n";

class Portability : public Explaining {
 protected:
  // Of the stripped binary.
  Json needs_of(const std::string& source, const std::string& compile) const {
    write("a.c", source);
    must_shell(compile + " -O3 -s a.c -o a");
    return must_pgo({"inspect", "a", "--json"}).json()["facts"]["needs"];
  }

  int level_of(const std::string& source, const std::string& compile) const {
    return needs_of(source, compile)["level"];
  }
};

TEST_F(Portability, TheLevelIsThatOfTheInstructions) {
  const std::string source = "__attribute__((noinline)) void f(float* x, int n) " + sum +
                             "int g(unsigned n) { return __builtin_popcount(n); }\n" +
                             replace_all(caller, "CALL", "if (n > 1) f(x, g(n))");
  for (const std::string compiler : {"gcc", "clang-22", "gcc -static", "gcc -no-pie"}) {
    EXPECT_EQ(level_of(source, compiler), 1) << compiler;
    EXPECT_EQ(level_of(source, compiler + " -march=x86-64-v2"), 2) << compiler;
    EXPECT_EQ(level_of(source, compiler + " -march=x86-64-v3"), 3) << compiler;
  }
  EXPECT_EQ(level_of(source, "gcc -march=x86-64-v4"), 4);
  EXPECT_EQ(level_of(source, "gcc -march=x86-64-v3 -fno-asynchronous-unwind-tables"), 3);
  EXPECT_EQ(level_of(source, "gcc -shared -fPIC -mavx2"), 3);
  EXPECT_EQ(level_of(source, "gcc -Wl,-z,x86-64-v2"), 2);
  EXPECT_EQ(needs_of(source, "gcc -mavx2 -Wl,-z,x86-64-v3")["level_reason"],
            "the linker marked it so");
}

TEST_F(Portability, InstructionsThatOldProcessorsRunTooDoNotCount) {
  const Json needs =
      needs_of("int main(int n, char** words) { return __builtin_ctz(n); }", "gcc -fcf-protection");
  EXPECT_EQ(needs["level"], 1);
  EXPECT_EQ(needs["dispatched_level"], 0);
  EXPECT_EQ(needs["glibc"], "2.34");
}

TEST_F(Portability, DispatchedCodeIsNoRequirement) {
  const std::string fast = "__attribute__((target(\"avx2\"))) void fast(float* x, int n) " + sum;
  const std::vector<std::string> sources = {
      "__attribute__((target_clones(\"avx2\", \"default\"))) void f(float* x, int n) " + sum +
          replace_all(caller, "CALL", "f(x, n)"),
      fast + replace_all(caller, "CALL", "if (__builtin_cpu_supports(\"avx2\")) fast(x, n)"),
      // The answer travels through memory, as in zstd.
      "#include <cpuid.h>\n" + fast + R"(struct context { unsigned a, b, c, d; } context;
__attribute__((noinline)) void ask(struct context* c) { __cpuid_count(7, 0, c->a, c->b, c->c, c->d); }
__attribute__((noinline)) void use(struct context* c, float* x, int n) { if (c->b & 32) fast(x, n); }
)" + replace_all(caller, "CALL", "ask(&context); use(&context, x, n)"),
      // A switch that needs no bounds check has no conditional branch.
      fast + R"(int kind, other;
__attribute__((constructor)) void ask(void) { kind = __builtin_cpu_supports("avx2") ? 4 : 0; }
__attribute__((noinline)) void use(float* x, int n) {
  switch (kind) {
    case 0: other = 3; break;
    case 1: other += n; break;
    case 2: other *= n; break;
    case 3: other ^= n; break;
    case 4: fast(x, n); break;
    default: __builtin_unreachable();
  }
}
)" + replace_all(caller, "CALL", "use(x, n)"),
      replace_all(caller, "CALL", R"(if (__builtin_cpu_supports("avx")) __asm__("vzeroupper"))")};
  for (const std::string& source : sources) {
    for (const std::string compiler : {"gcc", "clang-22", "gcc -static"}) {
      const Json needs = needs_of(source, compiler);
      EXPECT_EQ(needs["level"], 1) << compiler << "\n" << source;
      EXPECT_GE(needs["dispatched_level"], 3) << compiler << "\n" << source;
    }
  }
}

TEST_F(Portability, CodeThatNothingGuardsCountsBesideDispatchedCode) {
  const std::string source =
      "__attribute__((target_clones(\"avx512f\", \"default\"))) void f(float* x, int n) " + sum +
      replace_all(caller, "CALL", "f(x, n)");
  EXPECT_EQ(level_of(source, "gcc -mavx2"), 3);
}

TEST_F(Portability, AFasterBuildThatNeedsMoreIsHeld) {
  write_costing("!FAST", R"([variant.portable]
flags = ["-DFAST"]
[variant.popcnt]
flags = ["-DFAST", "-mpopcnt"]
[variant.glibc]
flags = ["-DFAST", "-DRANDOM"]
)");
  write("src/main.c", read("src/main.c") + R"(int bits(unsigned n) { return __builtin_popcount(n); }
__attribute__((target("avx2"))) void fast(float* x, int n) )" +
                          sum + R"(
void choose(float* x, int n) { if (__builtin_cpu_supports("avx2")) fast(x, n); }
#if RANDOM
unsigned draw(void) { return arc4random(); }
#endif
)");
  EXPECT_EQ(result_of({"bench", "--variants", "portable"})["verdict"], "ship");
  const Ran held = briefly({"bench", "--variants", "popcnt", "--gate", "--json"});
  EXPECT_EQ(held.status, 1);
  EXPECT_EQ(held.json()["verdict"], "hold");
  EXPECT_THAT(held.out, HasSubstr("x86-64-v2"));
  EXPECT_THAT(briefly({"bench", "--variants", "glibc"}).out, HasSubstr("glibc 2.36"));
  EXPECT_EQ(pgo({"report", "--json"}).json()["verdict"], "hold");
  EXPECT_EQ(result_of({"bench"})["chosen"], "portable");
}

}  // namespace
}  // namespace pgokit::test
