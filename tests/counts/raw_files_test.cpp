// Only what the workload's own run of this build wrote is merged.
#include "counts/counts.hpp"
#include "support/collections.hpp"

namespace pgokit::test {
namespace {

// Runs the program, then a shell line in which $raw is the one raw file that it wrote.
std::string program_then(const std::string& line) {
  return "command = ['sh', '-ec', '''{program}; "
         "raw=$(find $PGOKIT_COUNTS -name '*.profraw' -o -name '*.gcda'); " +
         line + " ''']";
}

TEST_P(Counts, ProbesAndGeneratorsContributeNothing) {
  write_source("common.c", "COUNTED(common)");
  write_source("generator.c", R"(void common(void); COUNTED(generate)
    int main(void) { REPEAT(500, common); generate(); puts("#define TIMES 7"); })");
  write_source("conftest.c", "COUNTED(probe) int main(void) { probe(); }");
  write_main("REPEAT(TIMES, common);", "#include \"times.h\"\nvoid common(void);");
  write_project("command = ['{program}']", R"(cc -Werror conftest.c -o conftest; ./conftest
cc -O2 -c common.c; cc -O2 generator.c common.o -o generator
./generator > times.h; env -i ./generator > times.h
cc -O2 main.c common.o -o tiny)");
  train();
  EXPECT_EQ(stored_count("common"), 7);
  EXPECT_EQ(stored_count("generate"), 0);
  EXPECT_EQ(stored_count("probe"), 0);
  EXPECT_EQ(shell("find . -name '*.profraw'; find .pgo/build src -name '*.gcda'").out, "");
}

TEST_P(Counts, SetupCheckAndTeardownContributeNothing) {
  write_main("REPEAT(100, work);");
  write_project(R"(command = ["{program}"]
setup = ["{program}"]
check = ["{program}"]
teardown = ["{program}"])");
  train();
  EXPECT_EQ(stored_count("work"), 100);
}

TEST_P(Counts, SetupWithAClearedEnvironmentContributesNothing) {
  write_main("REPEAT(100, work);");
  write_project(R"(command = ["{program}"]
setup = ["env", "-i", "{program}"])");
  train();
  EXPECT_EQ(stored_count("work"), 100);
}

TEST_P(Counts, EmptyRawFileIsRefused) {
  write_main("REPEAT(100, work);");
  write_project(program_then("truncate -s 0 $raw"));
  EXPECT_THAT(expect_refusal("bad-profile").err, HasSubstr("empty"));
}

TEST_P(Counts, EmptyRawFileBesideAWholeOneIsRefused) {
  write_main("REPEAT(100, work);");
  write_project(program_then("touch $(dirname $raw)/counts-0"));
  expect_refusal("bad-profile");
}

TEST_P(Counts, TruncatedRawFileIsRefused) {
  write_main("REPEAT(100, work);");
  for (const std::string size : {"4", "100", "-16"}) {
    SCOPED_TRACE(size);
    write_project(program_then("truncate -s " + size + " $raw"));
    expect_refusal("bad-profile");
  }
}

TEST_P(Counts, RemovedRawFileIsRefused) {
  write_main("REPEAT(100, work);");
  write_project(program_then("rm $raw"));
  expect_refusal("no-profile");
}

TEST_P(Counts, ProgramThatOthersInstrumentedIsLeftOut) {
  write_source("foreign.c", "COUNTED(foreign) int main(void) { REPEAT(9, foreign); }");
  must({GetParam(), "-fprofile-generate", "src/foreign.c", "-o", "foreign"});
  write_main("REPEAT(100, work);");
  write_project(program_then("./foreign"));
  // GCC's program writes beside its own object, where nothing is collected.
  EXPECT_EQ(has(train().finding_codes(), "foreign-counts-ignored"), !is_gcc());
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(stored_count("foreign"), 0);
}

TEST_P(Counts, AnotherProjectsInstrumentedBuildIsRefused) {
  write_main("REPEAT(100, work);");
  write_project();
  must(Command{"sh", "-c", "mkdir other && cp -r src pgo.toml other"});
  must_pgo({"build", "--variants", "instrumented", "--config", "other/pgo.toml"});
  write_project(program_then("other/.pgo/build/instrumented/tiny"));
  expect_refusal("foreign-counts");
}

TEST_P(Counts, FilesLeftByAFailedTrainingAreNotMerged) {
  write_main("REPEAT(100, work);");
  write_project(program_then("env -i {program}; cp $raw default.profraw; false"));
  expect_refusal("workload-failed");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 100);
}

TEST_P(Counts, TrainingAgainDoesNotAccumulate) {
  write_main("REPEAT(100, work);");
  write_project();
  const Json first = train().json().at("profile");
  EXPECT_EQ(train().json().at("profile"), first);
  EXPECT_EQ(stored_count("work"), 100);
}

}  // namespace
}  // namespace pgokit::test
