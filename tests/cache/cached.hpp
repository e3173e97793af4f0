// A small C++ project with a generated header, and a view of what its builds reused.
#pragma once

#include "builder/area.hpp"
#include "builder/wrapper_plan.hpp"
#include "support/collections.hpp"
#include "toolchains/toolchains.hpp"

namespace pgokit::test {

using builder::Reuse;

class Cached : public Toolchains {
 protected:
  // `cmake` is added to its CMakeLists.txt.
  void write_project(const std::string& cc = "clang-22", const std::string& cmake = "") const {
    write("src/include/shape.hpp", R"(
struct Shape { virtual ~Shape() = default; virtual long area(long side) const = 0; };
const Shape& shape_for(long side);
)");
    write("src/shapes.cpp", R"(#include <shape.hpp>
#include "settings.hpp"
namespace {
struct Square : Shape { long area(long side) const override { return side * side * FACTOR; } };
struct Line : Shape { long area(long side) const override { if (side < 0) throw side; return 0; } };
}
const Shape& shape_for(long side) {
  static const Square square;
  static const Line line;
  if (side % 7 == 0) return line;
  return square;
}
)");
    write("src/main.cpp", R"(#include <stdio.h>
#include <stdlib.h>
#include <shape.hpp>
static float scaled[64];
int main(int, char** argv) {
  long sum = 0;
  for (long side = atol(argv[1]); side > 0; --side) sum += shape_for(side).area(side);
  for (int at = 0; at < 64; ++at) scaled[at] = scaled[at] * 3 + float(sum % (at + 1));
  printf("%ld %.0f\n", sum, double(scaled[sum % 64]));
}
)");
    write("src/settings.in", "#define FACTOR 1\n");
    write("src/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(tiny CXX)
file(APPEND "${PROJECT_SOURCE_DIR}/../configured" "x")
configure_file(settings.in settings.hpp)
include_directories(first include "${PROJECT_BINARY_DIR}")
)" + cmake + R"(
add_library(shapes STATIC shapes.cpp)
add_executable(tiny main.cpp)
target_link_libraries(tiny shapes)
)");
    write_config(cc, "");
  }

  fs::path area(const std::string& variant) const {
    return fs::canonical(root / ".pgo/build" / variant).parent_path();
  }

  // What the variant's last compile of the source reused.
  Reuse reuse_of(const std::string& variant, const std::string& source) const {
    for (const auto& call : builder::read_records(area(variant), false).calls) {
      if (call.compiles && call.output.filename().string().starts_with(source)) return call.reuse;
    }
    throw std::runtime_error(variant + " did not compile " + source);
  }

  void build(const std::string& variants) const {
    must_pgo({"build", "--variants", variants, "--jobs", "1"});
  }

  std::string output_of(const std::string& variant) const {
    return must({root / ".pgo/build" / variant / "tiny", "3"}).out;
  }
};

}  // namespace pgokit::test
