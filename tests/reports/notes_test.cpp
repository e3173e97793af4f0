// Markdown for release notes.
#include "reports/stored_runs.hpp"

namespace pgokit::test {
namespace {

class Notes : public StoredRuns {
 protected:
  static std::string unfolded(const std::string& notes) { return notes.substr(0, notes.find("<details>")); }
};

TEST_F(Notes, SayAllThatMattersBeforeTheFolds) {
  save(matrix_run());
  const std::string open = unfolded(report("markdown"));
  for (const char* text : {"## tiny: ship", "**Speed-up of pgo over release: 1.250× (1.250 to 1.250)", "worst configuration",
                           "| configuration | release | instrumented | pgo |", "trained on 4 configurations", "paired in random order",
                           "0123456789ab", "```sh\npgo run --budget 2m --seed 7\n```"})
    EXPECT_THAT(open, HasSubstr(text));
}

TEST_F(Notes, OfManyConfigurationsFitAScreenAndShowTheLoss) {
  auto many = matrix_run(25, 20);
  set_speedup(many, 333, 0.5);
  many.findings = Findings(10, {"code", "Something."});
  save(many);
  const std::string notes = report("markdown");
  EXPECT_LE(count_in(unfolded(notes), "\n"), 45);
  EXPECT_THAT(unfolded(notes), HasSubstr("--:|---|\n| job/model=m17,size=14 | 10.0 ms |"));
  EXPECT_EQ(count_in(notes, "| job/model=m25,size=20 |"), 1);
  EXPECT_EQ(count_in(notes, "Something."), 10);
  EXPECT_THAT(notes, Not(HasSubstr("Cut short")));
}

TEST_F(Notes, AreCutToGitHubsLimitAndSaySo) {
  auto huge = matrix_run(40, 40);
  set_speedup(huge, 1599, 0.5);
  huge.findings = {{"code", std::string(200'000, 'x')}};
  save(huge);
  const std::string notes = report("markdown");
  EXPECT_LE(notes.size(), 100'000);
  EXPECT_THAT(notes, HasSubstr("Cut short"));
  EXPECT_EQ(count_in(notes, "\n| job/model=m40,size=40 |"), 2);
  EXPECT_EQ(count_in(notes, "<details>"), count_in(notes, "</details>"));
}

TEST_F(Notes, MentionNobodyAndNoIssue) {
  auto named = matrix_run();
  named.project = "@someone #12";
  save(named);
  EXPECT_THAT(report("markdown"), HasSubstr("## @<!-- -->someone \\#<!-- -->12"));
}

}  // namespace
}  // namespace pgokit::test
