// Counts reach their own configuration whatever happens to the environment.
#include "counts/counts.hpp"

namespace pgokit::test {
namespace {

TEST_P(Counts, ClearedEnvironmentLeavesNoLitter) {
  write_main("REPEAT(100, work);");
  write_project(R"(command = ["env", "-i", "{program}"])");
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(must({"ls"}).out, "pgo.toml\nprofiles\nsrc\n");
}

TEST_P(Counts, ProgramClearsItsEnvironmentMovesAndExecs) {
  write_main(R"(
    REPEAT(100, work);
    clearenv();
    if (chdir("src") == 0 && argc == 1) execl(argv[0], argv[0], "again", NULL);)");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 200);
  EXPECT_EQ(must({"ls", "src"}).out, "main.c\n");
}

TEST_P(Counts, ClearedEnvironmentWithOverlappingConfigurations) {
  write_main("REPEAT(atoi(argv[1]), work);");
  const std::string matrix = "\nmatrix = { calls = [1, 10, 100, 1000] }\noverlap = true";
  const auto contributions = [&] {
    return Json::parse(read("profiles/manifest.json")).at("configurations");
  };
  write_project(R"(command = ["{program}", "{calls}"])" + matrix);
  train();
  const Json expected = contributions();

  write_project(R"(command = ["env", "-i", "{program}", "{calls}"])" + matrix);
  train();
  EXPECT_EQ(stored_count("work"), 1111);
  const Json found = contributions();
  ASSERT_EQ(found.size(), 4);
  for (size_t at = 0; at < 4; ++at) EXPECT_EQ(found[at].at("count"), expected[at].at("count"));
}

TEST_P(Counts, ClearedEnvironmentAndSigkill) {
  write_main("REPEAT(100, work); raise(SIGKILL);");
  write_project(R"(command = ["sh", "-c", "env -i {program}; true"])");
  if (refuses_for_lost_counts()) return;
  train();
  EXPECT_EQ(stored_count("work"), 100);
}

TEST_P(Counts, UsersProfileFileVariableChangesNothing) {
  write_main("REPEAT(100, work);");
  write_project(R"(command = ["{program}"]
env = { LLVM_PROFILE_FILE = "elsewhere", GCOV_PREFIX = "elsewhere", GCOV_PREFIX_STRIP = "1" })");
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_FALSE(fs::exists(root / "elsewhere"));
}

TEST_P(Counts, ProcessOfAnotherUserStopsTraining) {
  if (::geteuid() != 0) GTEST_SKIP() << "only root can become another user";
  write_main("REPEAT(100, work);");
  // Through a descriptor, since that user cannot reach the program by its path.
  for (const std::string launcher : {"", "env -i"}) {
    write_script("job.sh", "$1; setpriv --reuid=65534 " + launcher + " /proc/self/fd/3 3< $1");
    write_project(R"(command = ["./job.sh", "{program}"])");
    EXPECT_THAT(expect_refusal("counts-lost").err, HasSubstr("as user 65534"));
  }
}

TEST_P(Counts, FolderNameWithSpacesCommaAndPercent) {
  write_main("REPEAT(100, work);");
  write_project();
  const std::string folder = "a b,100%pure";
  fs::create_directory(root / folder);
  must({"mv", "src", "pgo.toml", folder});
  root /= folder;
  train();
  EXPECT_EQ(stored_count("work"), 100);
}

TEST_P(Counts, InstrumentedProgramRunByHandWritesNothing) {
  write_main("REPEAT(100, work);");
  write_project();
  train();
  const std::string before = must({"find", "."}).out;
  EXPECT_EQ(must({root / ".pgo/build/instrumented/tiny"}).err, "");
  EXPECT_EQ(must({"find", "."}).out, before);
}

}  // namespace
}  // namespace pgokit::test
