// The manual's tables name just what the product has.
#include <set>

#include "cli/command_line.hpp"
#include "cli/synopsis.hpp"
#include "docs/manual.hpp"
#include "sandbox/sandbox.hpp"
#include "support/collections.hpp"
#include "support/finding_code.hpp"
#include "support/text.hpp"

namespace pgokit::test {
namespace {

using Names = std::set<std::string>;

std::string word_at(const std::string& text, size_t index) {
  return std::string(split(text, " ").at(index));
}

// Of each code span in the rows' first column.
Names words_of(const std::vector<Row>& rows, size_t index = 0) {
  Names names;
  for (const Row& row : rows) {
    for (const std::string& span : row.front().code) names.insert(word_at(span, index));
  }
  return names;
}

void expect_same(const Names& documented, const Names& real) {
  for (const std::string& name : real)
    EXPECT_TRUE(documented.contains(name)) << name << " is not documented";
  for (const std::string& name : documented)
    EXPECT_TRUE(real.contains(name)) << name << " is documented, but does not exist";
}

class Reference : public Sandbox {
 protected:
  // What a Perl pattern matches below a folder of the source. A match may span lines.
  Texts in_source(const std::string& folder, const std::string& pattern) const {
    const Ran found = must({"grep", "-rhoPz", pattern, source_folder / folder});
    return map_to_vector(split(found.out, std::string_view("\0", 1)),
                         [](std::string_view match) { return std::string(match); });
  }

  static Names codes_in_source() {
    Names codes(error_names().begin(), error_names().end());
    codes.insert(finding_names().begin(), finding_names().end());
    codes.erase(name_of(FindingCode::unknown));
    return codes;
  }

  // The string literals below a folder, with each joined to the next.
  std::string literals_in(const std::string& folder) const {
    const Texts literals =
        in_source(folder, R"re('(\\.|[^'\\])'(*SKIP)(*FAIL)|"(\\.|[^"\\\n])*+")re");
    return replace_all(join(literals, ""), "\"\"", "");
  }

  // Each piece of a message, between the marks for names and for remarks, is in the source.
  static void expect_words(const std::string& message, const std::string& literals) {
    const std::string pieces = replace_all(message, "…", ";");
    for (const std::string& piece : matches_of(R"((?:^|;) *([^;( ][^;]*?) *(?=;|$))", pieces))
      EXPECT_TRUE(contains(literals, piece)) << "no message says: " << piece;
  }

  const cli::Synopsis program = cli::synopsis_of(cli::CommandLine().definitions());
  const Page& commands = page_named("docs/commands.md");
  const Page& troubleshooting = page_named("docs/troubleshooting.md");
};

TEST_F(Reference, ListsTheCommands) {
  const Texts real = map_to_vector(program.commands, &cli::Synopsis::name);
  expect_same(words_of(commands.rows_under({"Command"}), 1), {real.begin(), real.end()});
}

TEST_F(Reference, ListsEachCommandsOptions) {
  const Names common = words_of(commands.rows_under({"Option", "Meaning"}));
  Names real_common;
  for (const cli::Synopsis& command : program.commands) {
    SCOPED_TRACE("pgo " + command.name);
    Names real;
    for (const cli::Parameter& option : command.options) {
      for (const std::string& flag : option.flags)
        (common.contains(flag) ? real_common : real).insert(flag);
    }
    std::vector<Row> rows = commands.rows_under({"Option", "Commands"});
    std::erase_if(rows, [&](const Row& row) { return !has(row[1].code, command.name); });
    expect_same(words_of(rows), real);
  }
  expect_same(common, real_common);
}

TEST_F(Reference, MentionsNoOptionThatIsGone) {
  Texts real;
  for (const cli::Synopsis& command : program.commands) {
    for (const cli::Parameter& option : command.options) append(real, option.flags);
  }
  for (const Page& page : all_pages()) {
    // The options on those pages are apt's or a workload's.
    if (!page.name.starts_with("docs/") || page.name == "docs/installing.md") continue;
    for (const std::string& flag : matches_of("^(--[a-z-]+)", join(page.code, "\n")))
      EXPECT_TRUE(has(real, flag)) << page.name << " mentions " << flag;
  }
}

TEST_F(Reference, ListsTheKeysOfEachTable) {
  const auto line_of = [](const Names& keys) { return join({keys.begin(), keys.end()}, " "); };
  Names documented;
  for (const Table& table : page_named("docs/configuration.md").tables) {
    if (table.header.front() == "Key") documented.insert(line_of(words_of(table.rows)));
  }
  Names real;
  for (const std::string& list : in_source("src/config", R"(\ballow\(\s*\{\K[^}]*)")) {
    const Texts keys = matches_of(R"re("(\w+)")re", list);
    real.insert(line_of({keys.begin(), keys.end()}));
  }
  expect_same(documented, real);
}

TEST_F(Reference, ListsTheErrorsAndFindings) {
  SCOPED_TRACE("Add a code to docs/troubleshooting.md");
  expect_same(words_of(troubleshooting.rows_under({"Code"})), codes_in_source());
}

TEST_F(Reference, QuotesRealMessages) {
  const std::string of_pgo = literals_in("src");
  for (const Row& row : troubleshooting.rows_under({"Code", "Message"}))
    expect_words(row[1].text, of_pgo);
  const std::string of_the_module = literals_in("cmake/module");
  for (const Row& row : troubleshooting.rows_under({"Message"}))
    expect_words(row[0].text, of_the_module);
}

TEST_F(Reference, ListsTheModulesSettings) {
  const Texts real = in_source("cmake/module", R"(\b(set|find_program)\(\KPGO_\w+)");
  expect_same(words_of(page_named("docs/cmake.md").rows_under({"Variable"})),
              {real.begin(), real.end()});
}

}  // namespace
}  // namespace pgokit::test
