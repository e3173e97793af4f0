// Whatever a user's text is, it adds no markup to a report, and can be read back.
#include <random>

#include "report/formats.hpp"
#include "report/plain_text.hpp"
#include "reports/stored_runs.hpp"

namespace pgokit::test {
namespace {

const std::vector<std::string> pieces = {"<script>",
                                         "</style>",
                                         "<!--",
                                         "]]>",
                                         "&amp;",
                                         "\"",
                                         "'",
                                         "{{title}}",
                                         "{}",
                                         "|",
                                         "\\",
                                         "`",
                                         "```",
                                         "*",
                                         "**",
                                         "_",
                                         "~~",
                                         "[a](b)",
                                         "![",
                                         "# ",
                                         "- ",
                                         "+ ",
                                         "> ",
                                         "1. ",
                                         "2)",
                                         "---",
                                         "=",
                                         "@",
                                         "a@b.org",
                                         "http://a.org",
                                         "www.a.org",
                                         "$x$",
                                         ",",
                                         ";",
                                         " ",
                                         "    ",
                                         "\t",
                                         "\n",
                                         "\r\n",
                                         "\x01",
                                         "\x1b[2J",
                                         "\xc2\x9b",
                                         "\xef\xbf\xbf",
                                         "\xff",
                                         "é",
                                         "語",
                                         "a"};

// Each piece starts one of them.
std::vector<std::string> random_texts() {
  std::mt19937 random(8);
  return map_to_vector(pieces, [&](std::string text) {
    for (size_t more = random() % 5; more > 0; --more) text += pieces[random() % pieces.size()];
    return text + (random() % 2 == 0 ? "z" : "z" + pieces[random() % pieces.size()]);
  });
}

Run run_with(const std::string& text) {
  Run run = matrix_run(2, 2);
  run.project = run.command = run.compiler = run.commit = run.machine.cpu = text;
  run.findings = {{FindingCode::drift, text}};
  rename_variant(run, 2, text);
  for (Measurement& measurement : run.measurements) {
    measurement.workload = measurement.cell[0].first = measurement.cell[1].first = text;
    measurement.cell[1].first += "2";
    measurement.configuration.insert(0, text);
    for (Sample& sample : measurement.series[0].samples) sample.metrics = {{text, 1, "s"}};
  }
  return run;
}

std::string trimmed(const std::string& text) {
  const size_t start = text.find_first_not_of(' ');
  return text.substr(start, text.find_last_not_of(' ') + 1 - start);
}

class UsersText : public StoredRuns, public testing::WithParamInterface<const char*> {};

TEST_P(UsersText, StaysText) {
  std::vector<std::string> texts = random_texts();
  texts.emplace_back("plain");
  const std::string format = report::format_for(std::string("a.") + GetParam());
  const auto file_of = [](size_t index) { return fmt::format("{}.{}", index, GetParam()); };
  Command read_back = {"python3", PGOKIT_SOURCE "/tests/reports/read_back.py"};
  for (size_t index = 0; index < texts.size(); ++index) {
    write(file_of(index), report::render({.run = run_with(texts[index])}, {}, format, true));
    read_back.push_back(file_of(index));
  }
  const Json parsed = must(read_back).json();
  const auto markup_of = [&](size_t index) {
    // Only the alignment of a column, which depends on whether it looks like numbers, may differ.
    return map_to_vector(parsed[file_of(index)]["markup"], [](const std::string& tag) {
      return tag.starts_with("td") || tag.starts_with("th")
                 ? replace_all(replace_all(tag, " align", ""), " class", "")
                 : tag;
    });
  };
  for (size_t index = 0; index < texts.size(); ++index) {
    SCOPED_TRACE(testing::PrintToString(texts[index]));
    EXPECT_TRUE(markup_of(index) == markup_of(texts.size() - 1)) << file_of(index);
    const std::vector<std::string> found = parsed[file_of(index)]["texts"];
    if (format != "csv") {
      EXPECT_TRUE(has(found, trimmed(report::printable(texts[index])))) << file_of(index);
      continue;
    }
    const std::string whole = report::valid_utf8(texts[index]);
    EXPECT_TRUE(has(found, whole) || has(found, "'" + whole));
    for (const std::string& field : found) EXPECT_NE(field.find_first_of("=+-@\t\r"), 0) << field;
  }
}

INSTANTIATE_TEST_SUITE_P(In, UsersText, testing::Values("md", "html", "svg", "csv"));

using AnyText = StoredRuns;

TEST_F(AnyText, MovesNoCursorAndKeepsJsonValid) {
  for (const std::string& text : random_texts()) {
    const report::Stored stored{.run = run_with(text)};
    const std::string shown = report::render(stored, {}, "terminal", true);
    EXPECT_EQ(shown.find_first_of("\x1b\r\t\x01\xff"), std::string::npos);
    EXPECT_FALSE(contains(shown, "\xc2\x9b"));
    EXPECT_EQ(Json::parse(report::render(stored, {}, "json", true))["project"],
              report::valid_utf8(text));
  }
}

TEST_F(AnyText, ThatIsNotUtf8CanBeStoredAndReported) {
  save(run_with("caf\xe9"));
  EXPECT_EQ(report_json()["chosen"], "caf\uFFFD");
}

}  // namespace
}  // namespace pgokit::test
