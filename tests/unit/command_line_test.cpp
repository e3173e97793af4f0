#include "cli/command_line.hpp"

#include <gtest/gtest.h>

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
  EXPECT_EQ(arguments.options.seed, 7U);
}

TEST_F(Arguments, AnOptionsValueIsNotTakenForTheCommand) {
  EXPECT_EQ(parse("pgo --only build plan").options.only, Command{"build"});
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

}  // namespace
}  // namespace pgokit::test
