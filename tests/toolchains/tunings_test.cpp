// Each tuning is accepted by each compiler that has it, and changes the code.
#include <fmt/format.h>

#include "sandbox/sandbox.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"
#include "toolchain/toolchain.hpp"

namespace pgokit::test {
namespace {

// Has something for every tuning to work on.
std::string subject() {
  // Functions on both sides of each compiler's limits for inlining.
  std::string large;
  for (const int lines : {8, 16, 30, 55}) {
    large += fmt::format("unsigned large{}(unsigned x) {{\n", lines);
    for (int line = 0; line < lines; ++line)
      large += fmt::format("  x = x * {} + (x >> {});\n", 2 * line + 3, line % 7 + 1);
    large += "  return x;\n}\n";
  }
  return R"(#include <stdio.h>
#include <stdlib.h>
#define APART __attribute__((noinline))
volatile int sink;
int data[256], copy[256];
struct four { int a, b, c, d; } left, right;
)" + large +
         R"(
APART unsigned calls_large(unsigned x) { return large8(x) + large16(sink) + large30(sink) + (x % 64 ? 0 : large55(x)); }
APART int selects(int a, int b, int c) { return a < b ? a + c : b - c; }
APART int mostly(int a, int b) { return a % 1000 ? a : b; }
APART int loads(int* a, int* b, int c) { int x = *a, y = *b; return c & 1 ? x : y; }
APART void fields(void) { left.a += right.a; left.b += right.b; left.c += right.c; left.d += right.d; }
APART void loops(int n) { for (int i = 0; i < n; ++i) sink += data[i & 255]; }
APART void unswitches(int n, int flag) {
  for (int i = 0; i < n; ++i) { if (flag) { sink = i; copy[i & 255] = 1; } else sink += data[i & 255] * flag + 1; }
}
APART void tails(int x) {
  if (x & 1) { sink = x; printf("%.0d", 0); sink = 7; sink = 8; sink = 9; }
  else { sink += 2; sink += x; printf("%.0d", 0); sink = 7; sink = 8; sink = 9; }
}
APART void blocks(unsigned x) {
  for (int i = 0; i < 8; ++i, x = x * 1103515245 + 12345) {
    if (x >> 28 < 9) { sink = 1; if (x >> 20 & 1) { sink += 5; continue; } sink ^= 4; }
    else if (x >> 28 < 13) sink += 2; else { sink -= 3; if (x >> 21 & 1) sink *= 7; }
    if (x >> 16 & 3) sink |= 8; else sink &= 9;
  }
}
static int small(int x) { return (x * 7 + sink) / (x | 1) + sink * 3 + sink * x; }
APART void lukewarm(int n) { for (int i = 0; i < n; ++i) copy[i] = data[i] / 10 + small(i) + small(n); }
#define TARGET(n) int target##n(int x) { return x * n + sink; }
TARGET(2) TARGET(3) TARGET(4) TARGET(5) TARGET(6) TARGET(7)
int (*volatile targets[])(int) = {target2, target3, target4, target5, target6, target7};
APART int indirect(int i) { return targets[i % 6](i) + 1; }
int main(int argc, char** argv) {
  int n = atoi(argv[argc - 1]);
  for (int i = 0; i < n; ++i) {
    sink = calls_large(i) + selects(i * 7919 & 255, 128, i) + mostly(i, n) + indirect(i);
    sink = loads(data + (i & 255), copy, i);
    fields(); loops(64); unswitches(16, i & 1); tails(i); blocks(i * 2654435761u);
    if (i % 400 == 0) lukewarm(argc + 20);
  }
  return 0;
}
)";
}

class Tunings : public Sandbox, public testing::WithParamInterface<const char*> {
 protected:
  std::string code_of(const std::string& variant) const {
    must({"objcopy", "-O", "binary", "--only-section=.text", ".pgo/build/" + variant + "/tiny",
          "code"});
    return read("code");
  }
};

TEST_P(Tunings, EachCompilesAndChangesTheCode) {
  write_c_project(subject(),
                  "cc = '" + std::string(GetParam()) +
                      "'\n[[workload]]\nname = 'job'\ncommand = ['{program}', '20000']\n");
  must_pgo({"train"});
  const auto tunings =
      toolchain::make_toolchain(toolchain::find_compilers(GetParam(), ""))->tunings();
  ASSERT_GE(tunings.size(), 9);
  Json manifest = Json::parse(read("profiles/manifest.json"));
  Command names = {"pgo"};
  for (const std::string& tuning : tunings) {
    Json& entry = manifest["variants"][names.emplace_back("pgo+" + tuning)];
    entry = manifest["variants"]["pgo"];
    entry["candidate"]["steps"].push_back(tuning);
  }
  write("profiles/manifest.json", manifest.dump());
  must_pgo({"build", "--threshold", "0", "--variants", join(names, ",")});
  const std::string plain = code_of("pgo");
  for (const std::string& tuning : tunings)
    EXPECT_TRUE(code_of("pgo+" + tuning) != plain) << tuning;
}

INSTANTIATE_TEST_SUITE_P(Compilers, Tunings, testing::Values("clang-22", "gcc-12"));

}  // namespace
}  // namespace pgokit::test
