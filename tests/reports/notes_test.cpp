// Markdown for release notes.
#include "report/document.hpp"
#include "reports/stored_runs.hpp"

namespace pgokit::test {
namespace {

class Notes : public StoredRuns {
 protected:
  static std::string unfolded(const std::string& notes) {
    return notes.substr(0, notes.find("<details>"));
  }
};

TEST_F(Notes, SayAllThatMattersBeforeTheFolds) {
  save(matrix_run());
  const std::string open = unfolded(report("markdown"));
  for (const char* text :
       {"## tiny: ship", "**Speed-up of pgo over release: 1.250× (1.250 to 1.250)",
        "worst configuration", "| configuration | release | instrumented | pgo |",
        "trained on 4 configurations", "paired in random order", "0123456789ab",
        "```sh\npgo run --budget 2m --seed 7\n```"})
    EXPECT_THAT(open, HasSubstr(text));
}

TEST_F(Notes, OfManyConfigurationsFitAScreenAndShowTheLoss) {
  auto many = matrix_run(25, 20);
  set_speedup(many, 333, 0.5);
  many.findings = Findings(10, {FindingCode::drift, "Something."});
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
  huge.findings = {{FindingCode::drift, std::string(200'000, 'x')}};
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

TEST_F(Notes, MakeNoEmojiOfAName) {
  const std::string text = "std::thread::spawn a.c:100:2 at 03:04:05";
  EXPECT_EQ(report::render_markdown({{"", {report::Paragraph{text}}}}),
            "std::<!-- -->thread::spawn a.c:<!-- -->100:2 at 03:04:05\n");
  EXPECT_THAT(report::render_markdown({{"a::link::b <@c>", {}, true}}),
              HasSubstr("<summary>a::<!-- -->link::b &lt;@<!-- -->c&gt;</summary>"));
}

TEST_F(Notes, GiveACommandThatNeedsNoOutputFolder) {
  for (const auto& [typed, given] :
       Values{{"pgo bench --output out/speed.md --gate", "pgo bench --gate --seed 7"},
              {"pgo -o 'it'\\''s a/b.md' run --only a", "pgo run --only a --seed 7"},
              {"pgo run '--output=a b/c.md' --seed=1", "pgo run --seed=1"},
              {"pgo bench -oa/b.md 'cc -o a --seed 1' /home/zelda/cc",
               "pgo bench 'cc -o a --seed 1' ~user/cc --seed 7"},
              {"pgo bench -o a/b.md -- a -o", "pgo bench --seed 7 -- a -o"}}) {
    auto stored = matrix_run();
    stored.command = typed;
    save(stored);
    EXPECT_THAT(report("markdown"), HasSubstr("```sh\n" + given + "\n```"));
  }
}

// The example workflow's last step, with a `gh` that keeps an immutable release's notes in a file.
TEST_F(Notes, AreAppendedByTheWorkflowWithoutLosingTheMaintainers) {
  const std::string workflow = read(PGOKIT_SOURCE "/examples/github-actions.yml");
  const bool has_pipefail = contains(workflow, "defaults:\n  run:\n    shell: bash\n");
  write("step.sh", R"(gh() {
  case $2 in
    view) test "$VIEW" = works && cat release.md ;;
    upload) false ;;
    edit) cp "$5" release.md ;;
  esac
}
)" + workflow.substr(workflow.find("# Once published")));
  write("release.md", "Our notes\n");
  write("speed.md", "The report\n");
  const auto step = [&](const std::string& view) {
    return must({"sh", "-c",
                 fmt::format("bash -e {} step.sh; echo $?", has_pipefail ? "-o pipefail" : "")},
                {{"VIEW", view}, {"IMMUTABLE", "true"}})
        .out;
  };
  EXPECT_EQ(step("fails"), "1\n");
  EXPECT_EQ(read("release.md"), "Our notes\n");
  for (int attempt = 0; attempt < 2; ++attempt) EXPECT_EQ(step("works"), "0\n");
  for (const char* text : {"Our notes", "The report"})
    EXPECT_EQ(count_in(read("release.md"), text), 1);
}

}  // namespace
}  // namespace pgokit::test
