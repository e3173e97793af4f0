// What pgo-build makes, and whether a gate passes, after each kind of verdict.
#include "loop/loop.hpp"
#include "support/collections.hpp"

namespace pgokit::test {
namespace {

class Choice : public Loop {
 protected:
  // A build reports 10 ms, unless a file named VARIANT.MODE.PHASE, or with "all" for the mode or
  // the phase, has a command for it.
  void SetUp() override {
    write_tiny(R"([[workload]]
name = "job"
command = ["./job.sh", "{program}", "{mode}", "{n}", "{phase}"]
matrix = { mode = ["add", "mix"] }
train = { n = 10, phase = "train" }
eval = { n = 20, phase = "eval" }
)");
    write_job(R"sh(case $(objdump -h "$1") in *prf_cnts*) variant=instrumented ;; esac
time=10
for part in all.all "$2.all" "all.$4" "$2.$4"; do
  [ ! -e "$variant.$part" ] || . "./$variant.$part"
done
report $time)sh");
  }

  // Now far faster than release and now far slower, so that no few rounds can tell.
  static constexpr const char* erratic =
      "if [ -L turn.$2 ]; then rm turn.$2; time=20; else ln -s . turn.$2; time=4; fi";

  void enable_search() const { replace_in("pgo.toml", "enabled = false", "enabled = true"); }
  Json search() const { return result_of({"run", "--search-budget", "1ms"}); }
  std::string verdict_of(const Command& arguments) const { return result_of(arguments)["verdict"]; }
  int gate(Command arguments) const {
    arguments.emplace_back("--gate");
    return briefly(arguments).status;
  }
  Ran build() const { return must_pgo({"build", "--json"}); }
  std::string built() const { return build().json()["chosen"]; }
};

TEST_F(Choice, TrainingAloneBuildsPgoAndSaysThatItIsUnmeasured) {
  must_pgo({"train"});
  EXPECT_EQ(built(), "pgo");
  EXPECT_THAT(build().finding_codes(), ElementsAre("unmeasured"));
}

TEST_F(Choice, AShipBelongsToTheProfileThatWasJudged) {
  write("pgo.all.all", "time=5");
  EXPECT_EQ(gate({"run"}), 0);
  EXPECT_THAT(build().finding_codes(), IsEmpty());
  EXPECT_EQ(gate({"report"}), 0);
  replace_in("job.sh", "${3:-10}", "${3:-10}1");
  must_pgo({"train"});
  EXPECT_THAT(build().finding_codes(), ElementsAre("unmeasured"));
  EXPECT_EQ(gate({"report"}), 1);
}

TEST_F(Choice, ShipChoosesTheVariantThatItNames) {
  must_pgo({"train"});
  write("pgo-lto.all.all", "time=5");
  EXPECT_EQ(gate({"bench", "--variants", "pgo,pgo-lto"}), 0);
  EXPECT_EQ(built(), "pgo-lto");
  EXPECT_THAT(manifest()["flags"]["link"], Contains("-flto=thin"));
}

TEST_F(Choice, AUsersVariantThatShipsIsBuiltButAPrebuiltOnePassesNoGate) {
  write("pgo.toml", read("pgo.toml") + "[variant.mine]\nflags = ['-O1']\n");
  write("mine.all.all", "time=5");
  EXPECT_EQ(gate({"bench"}), 0);
  EXPECT_EQ(built(), "mine");
  EXPECT_EQ(manifest()["needs_pgo_build"], true);

  must({"cp", ".pgo/build/mine/tiny", "old"});
  write("pgo.toml", read("pgo.toml") + "[variant.old]\nprebuilt = 'old'\n");
  write(".all.all", "time=2");
  const Ran ran = briefly({"bench", "--variants", "old", "--gate", "--json"});
  EXPECT_EQ(ran.json()["verdict"], "ship");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.finding_codes(), Contains("gate-shut"));
  EXPECT_EQ(built(), "mine");
}

TEST_F(Choice, AHoldOutlastsTrainingAndACloneUntilTheUserChoosesAgain) {
  write("pgo.mix.all", "time=20");
  must_pgo({"train"});
  EXPECT_EQ(verdict_of({"bench"}), "hold");
  EXPECT_EQ(manifest()["flags"]["compile"], Json::array());
  replace_in("pgo.toml", "name = \"tiny\"", "name = \"clone\"");
  must_pgo({"train"});
  EXPECT_EQ(built(), "release");
  must_pgo({"train", "--variants", "pgo"});
  must_pgo({"train"});
  EXPECT_EQ(built(), "pgo");
  EXPECT_THAT(build().finding_codes(), ElementsAre("held"));
}

TEST_F(Choice, OnlyAWholeComparisonLiftsAHold) {
  write("pgo.add.all", "time=5");
  write("pgo.mix.all", "time=20");
  EXPECT_EQ(verdict_of({"run"}), "hold");
  EXPECT_EQ(gate({"bench", "--only", "*add"}), 1);
  EXPECT_EQ(gate({"run", "--only", "*add"}), 1);
  EXPECT_EQ(manifest()["configurations"].size(), 2);
  write("small.toml", replace_all(read("pgo.toml"), R"(, "mix")", ""));
  EXPECT_EQ(gate({"run", "--config", "small.toml"}), 1);
  EXPECT_EQ(manifest()["configurations"].size(), 2);
  const std::string whole = read("pgo.toml");
  write("pgo.toml", read("small.toml"));
  EXPECT_EQ(gate({"bench"}), 1);
  write("pgo.toml", whole);
  write_script("timed.sh", R"(echo iteration $1 ms >> "$PGOKIT_REPORT")");
  EXPECT_EQ(gate({"bench", "./timed.sh 10", "./timed.sh 5"}), 0);
  EXPECT_EQ(gate({"report"}), 1);
  EXPECT_EQ(built(), "release");

  write("pgo.mix.all", "time=5");
  EXPECT_EQ(gate({"bench", "--only", "job"}), 0);
  EXPECT_EQ(built(), "pgo");
}

TEST_F(Choice, AHoldOfAnotherVariantLeavesTheChoice) {
  write("pgo.all.all", "time=5");
  result_of({"run"});
  EXPECT_EQ(verdict_of({"bench", "--variants", "lto"}), "hold");
  EXPECT_EQ(built(), "pgo");
  EXPECT_EQ(gate({"report", "1"}), 1);
}

TEST_F(Choice, AVariantThatFailedIsNeverBuiltUntilAComparisonPasses) {
  for (const char* fault : {"echo wrong", "exit 9"}) {
    write("pgo.all.all", "time=5");
    EXPECT_EQ(gate({"run"}), 0);
    write("pgo.mix.eval", fault);
    EXPECT_EQ(gate({"bench"}), 3);
    EXPECT_EQ(gate({"report"}), 1);
    EXPECT_THAT(must_pgo({"report", "--json"}).finding_codes(), Contains("superseded"));
    must_pgo({"train", "--variants", "pgo"});
    result_of({"bench", "--only", "*add"});
    EXPECT_EQ(built(), "release");
    expect_error({"build", "--variants", "pgo"}, 3, "broken-variant");
    fs::remove(root / "pgo.mix.eval");
  }
  EXPECT_EQ(gate({"bench"}), 0);
  EXPECT_EQ(built(), "pgo");
}

TEST_F(Choice, AWinnersFailureHasTheChosenVariantCheckedToo) {
  enable_search();
  write("lto.all.all", "time=5");
  ASSERT_EQ(search()["chosen"], "lto");
  write("pgo.all.all", "time=2");
  write("pgo.all.eval", "echo wrong");
  expect_error({"run", "--variants", "pgo"}, 3, "output-differs");
  EXPECT_EQ(built(), "lto");
  write("lto.all.eval", "echo wrong");
  expect_error({"run", "--variants", "pgo"}, 3, "output-differs");
  EXPECT_EQ(built(), "release");
}

TEST_F(Choice, AKilledSearchLeavesTheStoredFilesAsTheyWere) {
  enable_search();
  must_pgo({"train"});
  const std::string before = stored_files();
  write("lto.all.all", "time=5");
  write("lto.all.eval", "kill -9 $(cat pid)");
  const Ran ran = shell("echo $$ > pid; exec pgo run --budget 1ms --search-budget 1ms");
  EXPECT_NE(ran.status, 0) << ran;
  EXPECT_THAT(ran.err, HasSubstr("Timing"));
  EXPECT_EQ(stored_files(), before);
}

TEST_F(Choice, AWinnerThatIsHeldIsBuiltOnlyByName) {
  enable_search();
  write("lto.all.train", "time=5");
  const Json result = search();
  EXPECT_EQ(result["verdict"], "hold");
  EXPECT_THAT(column(result["findings"], "code"), Contains("winner-not-kept"));
  EXPECT_EQ(built(), "release");
  must_pgo({"train", "--variants", result["chosen"]});
  EXPECT_EQ(built(), "lto");
}

TEST_F(Choice, InconclusiveKeepsTheChoiceWithItsProfileAndBenchGoesOnWithTheBest) {
  write("pgo.all.all", "time=8");
  result_of({"run"});
  const Json shipped = manifest()["variants"]["pgo"];
  enable_search();
  replace_in("job.sh", "${3:-10}", "${3:-10}1");
  write("pgo-lto.all.train", "time=2");
  write("pgo-lto.all.eval", erratic);
  const Json open = search();
  ASSERT_EQ(open["verdict"], "inconclusive") << open;
  EXPECT_EQ(manifest()["variants"]["pgo"], shipped);
  EXPECT_EQ(built(), "pgo");
  EXPECT_THAT(build().finding_codes(), IsEmpty());

  write("pgo-lto.all.eval", "time=2");
  EXPECT_EQ(result_of({"bench"})["chosen"], "pgo-lto");
  EXPECT_EQ(built(), "pgo-lto");
}

TEST_F(Choice, ANewProfileThatIsInconclusiveContendsWithTheOneThatShipped) {
  write("pgo.all.all", "time=8");
  result_of({"run"});
  const Json shipped = manifest()["variants"]["pgo"];
  replace_in("job.sh", "${3:-10}", "${3:-10}1");
  write("pgo.all.eval", erratic);
  ASSERT_EQ(verdict_of({"run"}), "inconclusive");
  EXPECT_EQ(manifest()["variants"]["pgo"], shipped);
  fs::remove(root / "pgo.all.eval");
  write("pgo+new.all.all", "time=2");
  EXPECT_EQ(gate({"bench"}), 0);
  EXPECT_EQ(built(), "pgo+new");
  must_pgo({"train"});
  EXPECT_EQ(built(), "pgo");
}

TEST_F(Choice, InconclusiveNeverSaysThatReleaseIsBest) {
  enable_search();
  write("pgo.all.eval", erratic);
  const Json result = search();
  EXPECT_EQ(result["verdict"], "inconclusive");
  EXPECT_THAT(result["reason"].get<std::string>(), Not(HasSubstr("is best")));
}

TEST_F(Choice, AReportsGateIsShutByAnEdit) {
  write("pgo.all.all", "time=5");
  EXPECT_EQ(gate({"run"}), 0);
  write("src/main.c", read("src/main.c") + "int more;\n");
  EXPECT_EQ(gate({"report"}), 1);
}

TEST_F(Choice, AReportsGateIsShutByAnythingThatChangesTheBinary) {
  write("src/main.c", read("src/main.c") + "int table[] = {\n#include \".table\"\n};\n");
  write("src/.table", "1");
  write("pgo.all.all", "time=5");
  EXPECT_EQ(gate({"run"}), 0);
  write("src/.table", "2");
  EXPECT_EQ(gate({"report"}), 1);
  write("src/.table", "1");
  EXPECT_EQ(gate({"report"}), 0);
}

TEST_F(Choice, WrongOutputInACrossValidationWithdrawsTheChoice) {
  write("pgo.all.all", "time=5");
  result_of({"run"});
  write("pgo.mix.eval", "echo wrong");
  write("crossval+all.mix.eval", "echo wrong");
  expect_error({"crossval"}, 3, "output-differs");
  EXPECT_EQ(built(), "release");
}

TEST_F(Choice, APartNeverReplacesAWholeProfile) {
  must_pgo({"train"});
  const std::string before = stored_files();
  expect_error({"train", "--only", "*add"}, 2, "partial-profile");
  EXPECT_EQ(stored_files(), before);
}

TEST_F(Choice, WhatTheResultNeedsIsCheckedBeforeAnyWork) {
  write(".pgo/runs.db", std::string(5000, 'x'));
  expect_error({"run"}, 3, "bad-database");
  fs::remove(root / ".pgo/runs.db");
  write("profiles", "a file");
  expect_error({"run"}, 3, "file-error");
  EXPECT_FALSE(fs::exists(root / ".pgo/build"));
}

TEST_F(Choice, ADroppedCandidateLeavesItsWholeError) {
  enable_search();
  write("pgo.all.all", "time=5");
  write("lto.all.all", "echo out of luck >&2; exit 7");
  const Json result = search();
  EXPECT_EQ(result["chosen"], "pgo");
  EXPECT_THAT(entry(result["findings"], "code", "candidate-failed")["message"].get<std::string>(),
              HasSubstr("status 7"));
  EXPECT_THAT(read(".pgo/logs/dropped-lto.log"), HasSubstr("out of luck"));
}

TEST_F(Choice, AManifestOfTheFirstReleaseKeepsItsChoiceAndHold) {
  must_pgo({"train", "--variants", "pgo-lto"});
  Json old = manifest();
  for (const char* key : {"contender", "verdicts", "measured", "needs_pgo_build"}) old.erase(key);
  old["variants"]["pgo+sum+inline"] = old["variants"]["pgo-lto"];
  old["variants"]["pgo+sum+inline"]["candidate"]["steps"] = {"pgo", "sum", "inline"};
  old["chosen"] = "pgo+sum+inline";
  write("profiles/manifest.json", old.dump());
  EXPECT_EQ(built(), "pgo+sum+inline");
  old.update({{"chosen", "release"}, {"held_because", "It was slower."}});
  write("profiles/manifest.json", old.dump());
  must_pgo({"train"});
  EXPECT_EQ(built(), "release");
  EXPECT_EQ(manifest()["held_because"], "It was slower.");
}

}  // namespace
}  // namespace pgokit::test
