// Each toolchain with each build system: train, count, apply, and notice a stale profile.
#include "toolchains/toolchains.hpp"

namespace pgokit::test {
namespace {

class Table : public Toolchains,
              public testing::WithParamInterface<std::tuple<std::string, std::string>> {};

TEST_P(Table, TrainsAppliesAndGoesStale) {
  const auto& [name, system] = GetParam();
  if (compiler_for(name).empty()) GTEST_SKIP() << "PGOKIT_TEST_GCC is not set";
  write_c_sources();
  write_config(compiler_for(name), write_build_file(system));
  const std::string source = source_state();
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_DOUBLE_EQ(applied_share(), 1);
  must({root / ".pgo/build/pgo/tiny", "3"});
  EXPECT_EQ(source_state(), source);
  rewrite_hot_c();
  expect_stale();
}

INSTANTIATE_TEST_SUITE_P(All, Table,
                         testing::Combine(testing::Values("clang-14", "clang-15", "clang-16",
                                                          "clang-19", "clang-22", "gcc-12",
                                                          current_gcc),
                                          testing::Values("cmake", "meson", "make")),
                         [](const auto& each) {
                           return replace_all(std::get<0>(each.param), "-", "_") + "_" +
                                  std::get<1>(each.param);
                         });

TEST_F(Cargo, TrainsAppliesAndGoesStale) {
  write_crate();
  const std::string source = source_state();
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_DOUBLE_EQ(applied_share(), 1);
  EXPECT_EQ(source_state(), source);
  replace_in("src/src/main.rs", "std::hint::black_box(\"work\");",
             "while std::hint::black_box(false) { println!(); }");
  expect_stale();
}

}  // namespace
}  // namespace pgokit::test
