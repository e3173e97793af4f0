// A library that another program drives must be each variant's own.
#include "toolchains/toolchains.hpp"

namespace pgokit::test {
namespace {

class Extension : public Toolchains {
 protected:
  // Python runs `line`, which can log the file that it loaded.
  void write_extension(const std::string& cc, const std::string& python_path,
                       const std::string& line = "import fast; fast.run(); log(fast)") const {
    write("src/fast.c", R"(#include <Python.h>
static volatile int sink;
__attribute__((noinline)) static void work(void) { sink = 1; }
static PyObject* run(PyObject* self, PyObject* unused) {
  for (volatile int turn = 0; turn < 100; ++turn) work();
  Py_RETURN_NONE;
}
static PyMethodDef methods[] = {{"run", run, METH_NOARGS}, {0}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "fast", 0, -1, methods};
PyMODINIT_FUNC PyInit_fast(void) { return PyModule_Create(&module); }
)");
    write("drive.py",
          "import os\ndef log(module): print(os.path.realpath(module.__file__), "
          "file=open('loaded', 'a'))\n" +
              line + "\n");
    write_config(cc,
                 shell_build("cc -O2 -fPIC -shared $(/usr/bin/python3-config --includes) fast.c "
                             "-o fast.abi3.so"),
                 "[[workload]]\nname = 'job'\ncommand = ['/usr/bin/python3', '-S', 'drive.py']\n"
                 "env = { PYTHONPATH = '" +
                     python_path + "' }\n",
                 "fast.abi3.so");
  }

  void expect_own_libraries(const std::string& cc) const {
    write_extension(cc, "{build}");
    const Ran ran = run_briefly();
    ASSERT_EQ(ran.status, 0) << ran;
    EXPECT_EQ(stored_count("work"), 100);
    EXPECT_EQ(shell("sort -u loaded").out,
              shell("realpath .pgo/build/instrumented/*.so .pgo/build/pgo/*.so "
                    ".pgo/build/release/*.so | sort")
                  .out);
  }

  void expect_wrong_library(const std::string& message) const {
    const Ran ran = run_briefly();
    ASSERT_EQ(ran.status, 3) << ran;
    EXPECT_EQ(ran.error_code(), "wrong-library") << ran;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
};

TEST_F(Extension, EachVariantLoadsItsOwnWithClang) { expect_own_libraries("clang-22"); }

TEST_F(Extension, EachVariantLoadsItsOwnWithGcc) { expect_own_libraries("gcc-12"); }

TEST_F(Extension, AnotherVariantsLibraryIsRefused) {
  write_extension("clang-22", root / ".pgo/build/instrumented");
  expect_wrong_library("instrumented/fast.abi3.so, and not the variant's own");
}

// Python looks beside the script first.
TEST_F(Extension, CopyThatShadowsTheBuildIsRefused) {
  write_extension("clang-22", "{build}");
  train();
  fs::copy_file(root / ".pgo/build/instrumented/fast.abi3.so", root / "fast.abi3.so");
  expect_wrong_library((root / "fast.abi3.so").string());
}

TEST_F(Extension, LibraryThatIsNeverLoadedIsRefused) {
  write_extension("clang-22", "{build}",
                  "import sys\nif sys.path[1].endswith('instrumented'): import fast; fast.run()");
  expect_wrong_library("never loaded");
}

TEST_F(Extension, CopyThatSetupInstallsIsAccepted) {
  write_extension("clang-22", "{scratch}");
  write("pgo.toml", read("pgo.toml") + "setup = ['cp', '{program}', '{scratch}']\n");
  const Ran ran = run_briefly();
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(stored_count("work"), 100);
}

}  // namespace
}  // namespace pgokit::test
