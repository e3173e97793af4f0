// A compiler whose LLVM is newer than the one that pgokit links.
#include "toolchains/toolchains.hpp"

namespace pgokit::test {
namespace {

using NewerLlvm = Toolchains;

// Clang 22 under another number, with a profile tool whose indexed files nothing here can read.
TEST_F(NewerLlvm, TrainsAndAppliesBothProfiles) {
  write_script(
      "bin/clang-99",
      R"(exec clang-22 -Wno-builtin-macro-redefined -U__clang_major__ -D__clang_major__=99 "$@")");
  write_script("bin/llvm-profdata-99", R"(case "$*" in
  *--version*) echo 'LLVM version 99.1.0' ;;
  *--text*) exec llvm-profdata-22 "$@" ;;
  *) for word; do case $word in --output=*) echo unreadable > "${word#*=}" ;; esac; done ;;
esac)");
  write_c_sources();
  write_config(root / "bin/clang-99", write_build_file("make"));
  const Environment env = {
      {"PATH", (root / "bin").string() + ":" PGOKIT_PREFIX "/bin:" + environment_value("PATH")}};
  must({"pgo", "train", "--variants", "cspgo-lto"}, env);
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(must({"pgo", "check", "--json"}, env).json()["share"], 1);
}

}  // namespace
}  // namespace pgokit::test
