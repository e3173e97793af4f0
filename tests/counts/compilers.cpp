// Every test of this folder runs once for each of these compilers.
#include "counts/counts.hpp"

namespace pgokit::test {

INSTANTIATE_TEST_SUITE_P(Compilers, Counts, testing::Values("clang-22", "clang-14", "gcc-12"),
                         [](const auto& each) { return replace_all(each.param, "-", "_"); });

}  // namespace pgokit::test
