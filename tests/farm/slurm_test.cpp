// --executor slurm, on a cluster that works.
#include "farm/cluster.hpp"

namespace pgokit::test {
namespace {

using testing::Each;
using Slurm = Cluster;

TEST_F(Slurm, TrainsAsLocallyInBatchesAndInAnyFolder) {
  start_cluster();
  root /= "it's 100%a $(touch x) \\ \"here\"";
  write_digits(
      "[slurm]\npartition = 'main'\naccount = 'a'\ntime = '2h'\ncpus = 1\n"
      "options = ['--comment=50% $(off) \"x\"']\n");
  replace_in("pgo.toml", "[build]", "[build]\ncc = 'gcc'");
  replace_in("pgo.toml", "10000]", "10000, 2, 3, 4, 5, 6, 7, 8]");
  must_pgo({"train"});
  const Json local = stored_counts();
  fs::remove_all(root / "profiles");
  const Ran ran = on_cluster({"train"});
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(stored_counts(), local);
  EXPECT_LT(of_all_tasks("%i").size(), 12);
  EXPECT_THAT(of_all_tasks("%P %a %l %k"), Each("main a 2:00:00 50% $(off) \"x\""));
}

TEST_F(Slurm, SplitsWhatOneArrayCannotHoldAndNeverReusesAFinishedTraining) {
  start_cluster({"MaxArraySize=3"});
  write_digits("[slurm]\nbatch = 1\n", R"sh(exec "$1" add $(($2 * $(cat unnamed))))sh");
  write("unnamed", "1");
  expect_right_counts(on_cluster({"train"}));
  EXPECT_EQ(count_arrays(), 2);
  write("unnamed", "2");
  ASSERT_EQ(on_cluster({"train"}).status, 0);
  EXPECT_EQ(stored_count("add"), 2 * all_digits);
}

TEST_F(Slurm, RunsThatMayNotOverlapGoSinglyAndInOrder) {
  start_cluster();
  write_digits("[slurm]\nbatch = 2\n",
               R"(mkdir busy && "$1" add "$2" >> order && sleep 0.3 && rmdir busy)");
  replace_in("pgo.toml", "overlap = true", "");
  expect_right_counts(on_cluster({"train"}));
  EXPECT_EQ(read("order"), "1\n10\n100\n1000\n10000\n");
}

TEST_F(Slurm, CountsSurviveAClearedEnvironment) {
  start_cluster();
  write_digits("[slurm]\nbatch = 3\n", R"(exec env -i "$1" add "$2")");
  expect_right_counts(on_cluster({"train"}));
}

TEST_F(Slurm, CountersEscalateForAllTasks) {
  start_cluster();
  write_digits("[slurm]\nbatch = 2\n", R"("$1" add "$2"; true)");
  replace_in("src/main.c", "return 0;", "if (sink == 10) abort();\nreturn 0;");
  expect_right_counts(on_cluster({"train"}));
  EXPECT_EQ(manifest().at("profile").at("counting"), "continuous");
}

TEST_F(Slurm, AFailedWorkloadIsReportedAsLocallyAndStopsTheRest) {
  start_cluster();
  write_digits("[slurm]\nbatch = 1\n", R"sh("$1" add "$2"
[ -e mended ] && exit
[ "$2" = 10 ] && echo 'no such model' >&2 && exit 7
sleep 100)sh");
  const Ran ran = on_cluster({"train"});
  EXPECT_EQ(ran.error_code(), "workload-failed") << ran;
  EXPECT_THAT(ran.err, testing::ContainsRegex("job/n=10 .*status 7"));
  EXPECT_THAT(ran.err, HasSubstr("no such model"));
  EXPECT_THAT(of_all_tasks("%T"), Each(testing::AnyOf("CANCELLED", "FAILED", "COMPLETING")));
  write("mended", "");
  expect_right_counts(on_cluster({"train"}));
}

TEST_F(Slurm, AllVariantsOfAComparisonAreTimedOnOneWholeNode) {
  start_cluster();
  write_digits("[slurm]\nbatch = 2\n", R"sh("$1" add "$2"
case $(cd -P "${1%/*}" && cksum < tiny) in "$(cksum < .pgo/build/release/tiny)") time=2 ;; *) time=1 ;; esac
printf 'iteration %s ms\n' $time $time >> "$PGOKIT_REPORT"
echo "$2 $SLURM_JOB_ID $SLURM_CPUS_ON_NODE" >> places)sh");
  must_pgo({"train"});
  fs::remove(root / "places");
  const Ran ran = on_cluster({"bench", "--variants", "release,pgo", "--budget", "1ms"});
  ASSERT_EQ(ran.status, 0) << ran;
  const Json comparisons = ran.json().at("comparisons");
  ASSERT_EQ(comparisons.size(), 5);
  for (const Json& each : comparisons) EXPECT_NEAR(each.at("speedup"), 2, 1e-6);
  EXPECT_EQ(shell("sort -u places | cut -d ' ' -f 1,3").out, "1 2\n10 2\n100 2\n1000 2\n10000 2\n");
  EXPECT_EQ(of_all_tasks("%i").size(), 3);
}

TEST_F(Slurm, OutputsAreComparedOnTheNodes) {
  start_cluster();
  write_digits("[slurm]\nbatch = 5\n", R"sh("$1" add "$2" > /dev/null; echo process $$ >&2
[ ! -e broken ] || cksum < "$1" > "result.$2")sh");
  must_pgo({"train"});
  const Command bench = {"bench", "--variants", "release,pgo", "--budget", "1ms"};
  const Ran ran = on_cluster(bench);
  EXPECT_THAT(ran.finding_codes(), testing::Contains("output-not-compared")) << ran;
  EXPECT_THAT(ran.json().at("reason").get<std::string>(), HasSubstr("No output could be compared"));
  write("broken", "");
  EXPECT_THAT(on_cluster(bench).err, testing::ContainsRegex("pgo differs .* in result"));
}

TEST_F(Slurm, TheWholeLoopRunsNoWorkloadHere) {
  start_cluster();
  write_digits("[slurm]\nbatch = 5\n", R"([ -n "$SLURM_JOB_ID" ] && exec "$1" add "$2")");
  expect_right_counts(
      on_cluster({"run", "--variants", "release,instrumented,pgo", "--budget", "1ms"}));
}

TEST_F(Slurm, ASweepOfCommandsStaysOnOneNode) {
  start_cluster();
  write_digits("[slurm]\nbatch = 1\npartition = 'main'\ntime = '7'\n");
  const Ran ran =
      on_cluster({"bench", "echo {n}", "echo a {n}", "--sweep", "n=1,2,3", "--budget", "1ms"});
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.json().at("comparisons").size(), 3);
  EXPECT_THAT(of_all_tasks("%l"), ElementsAre("7:00"));
}

TEST_F(Slurm, RefusesAPartitionThatIsUnknownOrSharesItsNodes) {
  start_cluster({"PartitionName=crowded Nodes=n1,n2 OverSubscribe=FORCE"});
  write_digits("[slurm]\npartition = 'crowded'\n");
  const Command bench = {"bench", "true", "echo", "--budget", "1ms"};
  EXPECT_EQ(on_cluster(bench).error_code(), "node-not-exclusive");
  replace_in("pgo.toml", "crowded", "nowhere");
  const Ran ran = on_cluster(bench);
  EXPECT_EQ(ran.error_code(), "slurm-refused");
  EXPECT_THAT(ran.err, HasSubstr("nowhere"));
}

using ClusterScript = Sandbox;

TEST_F(ClusterScript, SaysWhenTheMachinesNameIsNotOfLoopback) {
  const auto check = [&](const std::string& answer) {
    write_script("bin/getent", answer);
    return run({PGOKIT_SOURCE "/tools/slurm-cluster", "check"},
               {{"PATH", (root / "bin:").string() + environment_value("PATH")}});
  };
  EXPECT_EQ(check("echo 127.0.1.1 STREAM").status, 0);
  const Ran ran = check("exit 2");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("/etc/hosts"));
}

TEST_F(Slurm, BadSettingsAreRefusedWithTheirLine) {
  for (const char* setting :
       {"options = ['--wait']", "options = ['--job=x']", "options = ['-p', 'x']",
        "options = ['--gres gpu']", "batch = 0", "time = 'soon'", "partiton = 'x'"}) {
    write_digits(std::string("[slurm]\n") + setting);
    EXPECT_THAT(expect_error({"train"}, 2, "bad-config").err, HasSubstr("pgo.toml:14")) << setting;
  }
}

}  // namespace
}  // namespace pgokit::test
