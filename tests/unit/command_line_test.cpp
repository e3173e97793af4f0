#include "cli/command_line.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cli/escapes.hpp"
#include "support/error.hpp"

namespace pgokit::test {
namespace {

class Arguments : public testing::Test {
 protected:
  const cli::Arguments& parse(const std::string& text) {
    line.emplace().parse(split_command(text));
    return line->arguments();
  }

  std::optional<cli::CommandLine> line;
};

TEST_F(Arguments, MayComeBeforeTheCommand) {
  const auto& arguments = parse("pgo --json --budget 2m bench --seed 7 'a 1' b");
  EXPECT_EQ(line->command(), "bench");
  EXPECT_EQ(arguments.format, "json");
  EXPECT_EQ(arguments.options.budget, Seconds(120));
  EXPECT_EQ(arguments.options.engine.seed, 7U);
}

TEST_F(Arguments, AnOptionsValueIsNotTakenForTheCommand) {
  EXPECT_EQ(parse("pgo --only build plan").options.engine.only, Command{"build"});
  EXPECT_EQ(line->command(), "plan");
}

TEST_F(Arguments, TheProgramsNameCanBeTheCommand) {
  EXPECT_EQ(parse("bin/pgo-build --variants release,pgo").options.variants,
            (Command{"release", "pgo"}));
  EXPECT_EQ(line->command(), "build");
}

TEST_F(Arguments, SharesArePercentagesOrFractions) {
  for (const std::string text : {"2%", "0.02"})
    EXPECT_EQ(parse("pgo bench --min-effect " + text).options.min_effect, 0.02);
}

TEST_F(Arguments, BadOnesAreUsageErrors) {
  for (const char* text :
       {"pgo", "pgo bnech", "pgo bench --budget soon", "pgo bench --jobs 0",
        "pgo bench --min-effect 90%", "pgo bench --min-effect -1%", "pgo bench --warmup -1",
        "pgo bench --sweep n=1,2", "pgo history 1", "pgo report --format pdf", "pgo import"}) {
    EXPECT_THROW(parse(text), UsageError) << text;
  }
}

TEST_F(Arguments, MistakesAreNamedWithTheirRemedy) {
  for (const auto& [text, told] : std::vector<std::pair<std::string, std::string>>{
           {"pgo bench --budgte 30s", "no option '--budgte' Did you mean '--budget'?"},
           {"pgo --budgte 30s bench", "no option '--budgte' Did you mean '--budget'?"},
           {"pgo diff --detials", "pgo diff has no option '--detials' Did you mean '--details'?"},
           {"pgo-train --shrad=1/2", "no option '--shrad' Did you mean '--shard'?"},
           {"pgo --verison", "Did you mean '--version'?"},
           {"pgo report --format htlm", "--format cannot be 'htlm' Did you mean 'html'?"},
           {"pgo run --executor cloud", "Choose from: local, slurm."},
           {"pgo help bnech", "Did you mean 'bench'?"},
           {"pgo-train --gate", "pgo train has no verdict for --gate"},
           {"pgo --json", "no command is given"},
           {"pgo bisect v1", "BAD is required Usage: pgo bisect [OPTIONS] GOOD BAD"},
           {"pgo run --min-effect 90%", "from 0.01% to 50%"}}) {
    try {
      parse(text);
      ADD_FAILURE() << text;
    } catch (const UsageError& error) {
      EXPECT_THAT(error.what() + (" " + error.hint()), testing::HasSubstr(told)) << text;
    }
  }
}

TEST_F(Arguments, CommonOptionsAreAcceptedEvenWhereTheHelpLeavesThemOut) {
  const std::string help = *line.emplace().parse({"pgo", "help", "clean"});
  EXPECT_THAT(help, testing::HasSubstr("--history"));
  EXPECT_THAT(help, testing::Not(testing::HasSubstr("--budget")));
  EXPECT_EQ(parse("pgo clean --budget 2s --variants a").options.budget, Seconds(2));
}

TEST(Messages, LoseTheirEscapeSequencesAndKeepTheirText) {
  for (const auto& [text, plain] : std::vector<std::pair<std::string, std::string>>{
           {"\033[01;31m\033[Kerror:\033[m \té", "error: \té"},
           {"[\033]8;;file:///x\a-Wall\033]8;;\a]", "[-Wall]"},
           {"\033]0;title\033\\text\033(B", "text"},
           {"10%\r20%\r\nend", "10%\n20%\nend"},
           {"\033]cut short\nnext\033[1", "\nnext"},
           {"end\033", "end"}}) {
    EXPECT_EQ(cli::without_escapes(text), plain);
  }
}

}  // namespace
}  // namespace pgokit::test
