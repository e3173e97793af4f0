// Past each limit, pgo says what is too large, where, and how to mend it.
#include "support/limits.hpp"

#include <fmt/core.h>

#include "profile/gcda.hpp"
#include "runner/limits.hpp"
#include "sandbox/sandbox.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "train/raw_counts.hpp"

namespace pgokit::test {
namespace {

// With each # as the number of the repeat.
std::string repeated(size_t count, const std::string& piece, const char* separator = "") {
  std::string text;
  for (size_t index = 0; index < count; ++index)
    text.append(index == 0 ? "" : separator).append(replace_all(piece, "#", std::to_string(index)));
  return text;
}

std::string axes(size_t count, size_t values) {
  return repeated(count, "matrix.a# = [" + repeated(values, "#", ",") + "]\n");
}

const std::string job = "[[workload]]\nname = 'w'\ncommand = ['true']\n";
const std::string pairwise = job + "cover = 'pairwise'\n";

class Limits : public Sandbox {
 protected:
  void expect_refusal(Command arguments, const std::string& where, const std::string& what) const {
    arguments.emplace_back("--json");
    const Ran ran = pgo(arguments);
    ASSERT_THAT(ran.status, testing::AnyOf(2, 3)) << what << "\n" << ran.err;
    const Json error = ran.json().at("error");
    EXPECT_THAT(error.at("message").get<std::string>(),
                testing::AllOf(HasSubstr(where), HasSubstr(what)));
    EXPECT_NE(error.at("hint"), "");
  }

  void expect_config_refusal(const std::string& text, const std::string& what) const {
    write("CMakeLists.txt", "");
    write("pgo.toml", text);
    expect_refusal({"plan"}, "pgo.toml", what);
  }
};

TEST_F(Limits, OfTheFile) {
  expect_config_refusal(std::string(limit::config_mib * limit::mebibyte + 1, '\n'), "4 MiB");
  expect_config_refusal("\n" + repeated(500'000, "a", ".") + " = 1", ":2: a key has more than");
  expect_config_refusal("[" + repeated(500'000, "'a'", " . ") + "]", "limit of 64 parts");
  expect_config_refusal(repeated(limit::dots_in_keys + 1, "a#.b = 1.5\n"), ":50001: the keys");
  expect_config_refusal("a = " + std::string(500'000, '['), "depth of 256");
  expect_config_refusal(repeated(limit::variants + 1, "[variant.v#]\n"), "limit of 1000 entries");
  expect_config_refusal(job + "timeout = '99999999999999999999h'", "limit of 365 days");
}

TEST_F(Limits, OfAMatrix) {
  expect_config_refusal(job + axes(12, 10), ":4: the matrix has 1e+12 cells");
  expect_config_refusal(job + axes(64, 2), "1.844674e+19 cells");
  expect_config_refusal(job + "cover = 'full'\ntrain = {}\n" + axes(12, 10), "1e+12 cells");
  expect_config_refusal(job + axes(limit::axes + 1, 1), "limit of 128 axes");
  expect_config_refusal(job + axes(limit::axes, 1) + "train.x = 1", "'train' has more than");
  expect_config_refusal(job + axes(2, 250) + replace_all(job, "'w'", "'v'") + axes(2, 250),
                        "limit of 100000 configurations");
  expect_config_refusal(
      job + axes(1, 2) + "exclude = [" + repeated(limit::exclude_rules + 1, "{a0=0},") + "]",
      "limit of 10000 rules");
  expect_config_refusal(pairwise + axes(3, 1000), "limit of 1000000 pairs");
  expect_config_refusal(pairwise + axes(2, 400), "limit of 100000 cells");
}

TEST_F(Limits, OfRulesThatAreAPuzzle) {
  // Fourteen axes that must all differ, with thirteen values.
  std::string rules;
  for (int first = 0; first < 14; ++first) {
    for (int second = 0; second < first; ++second)
      rules += repeated(13, fmt::format("{{a{}=#,a{}=#}},", first, second));
  }
  expect_config_refusal(pairwise + axes(14, 13) + "exclude = [" + rules + "]", "steps");
}

TEST_F(Limits, OfExpansion) {
  const std::string long_value = "matrix.v = '" + std::string(100'000, 'x') + "'\n";
  expect_config_refusal(job + long_value + "setup = ['" + repeated(10'000, "{v}") + "']",
                        "'setup', the placeholders expand");
  expect_config_refusal(job + long_value + "setup = ['" + repeated(10, "{i}") + "']\ntrain.i = '" +
                            repeated(10, "{v}") + "'",
                        "'setup', the placeholders expand");
  expect_config_refusal(job + long_value + axes(2, 100), "limit of 256 MiB");
}

TEST_F(Limits, AMatrixTooLargeToListIsTrainedAndTimedOnCovers) {
  write_c_project(
      "int main(void) {}",
      "[[workload]]\nname = 'w'\ncommand = ['{program}']\ncover = 'pairwise'\n" + axes(40, 2));
  const Ran ran = must_pgo({"run", "--json", "--variants", "release,pgo", "--budget", "1ms"});
  EXPECT_LT(ran.json().at("configurations").size(), 25U);
  EXPECT_THAT(ran.finding_codes(), testing::IsSupersetOf({"pairwise-training", "pairwise-timing"}));
}

TEST_F(Limits, OfImports) {
  const auto expect_import_refusal = [&](const std::string& text, const std::string& what) {
    write("times.json", text);
    expect_refusal({"import", "times.json"}, "times.json", what);
  };
  expect_import_refusal("\n" + std::string(1'000'000, '['), "at line 2, it nests deeper");
  expect_import_refusal(std::string(limit::json_values, ','), "limit of 20000000 values");
  expect_import_refusal(
      R"({"results": [)" + repeated(limit::variants + 1, R"({"command": "#", "times": [1]})", ",") +
          "]}",
      "limit of 1000 variants");
  expect_import_refusal(R"({"benchmarks": [{"name": "a", "iterations": 2, "real_time": 1)" +
                            repeated(limit::metrics + 1, R"(, "c#": 1)") + "}]}",
                        "limit of 1000 counters");
  fs::resize_file(root / "times.json", limit::json_mib * limit::mebibyte + 1);
  expect_refusal({"import", "times.json"}, "times.json", "limit of 256 MiB");
}

TEST_F(Limits, OfAReport) {
  write("lines", repeated(limit::metrics + 1, "phase p# 1 ms\n"));
  expect_refusal({"bench", "--shell", "sh", "cat lines > \"$PGOKIT_REPORT\""}, "report", "p1000");
}

TEST_F(Limits, OfStoredJson) {
  const std::string deep = std::string(500'000, '[') + std::string(500'000, ']');
  write_c_project("int main(void) {}", job);
  write("shard/pgo-shard.json", R"({"format": 1, "shard": )" + deep + "}");
  expect_refusal({"merge", "shard"}, "pgo-shard.json", "nests deeper");
  write("profiles/manifest.json", R"({"format": 1, "flags": )" + deep + "}");
  expect_refusal({"build"}, "manifest.json", "nests deeper");
}

TEST_F(Limits, OfADamagedCounterFile) {
  const auto sum_of = [&](const std::vector<uint32_t>& records) {
    std::vector<uint32_t> words = {0x67636461, 0, 0, 0, 0x01000000, 12, 1, 2, 3};
    words.insert(words.end(), records.begin(), records.end());
    write("a.gcda", {reinterpret_cast<const char*>(words.data()), words.size() * 4});
    profile::Gcda().add(profile::Gcda(root / "a.gcda"), 3);
  };
  EXPECT_NO_THROW(sum_of({0x01a10000, 8, 0, 0x7fffffff, 0}));      // a count that wraps around
  EXPECT_THROW(sum_of({0x01a10000, 0x80000000, 0}), Failure);      // two gibibytes of zeros
  EXPECT_THROW(sum_of({0x01a70000, 16, 5, 0, 9, 0, 0}), Failure);  // nine values, with none there
}

TEST(LimitsPage, StatesTheLimitsOfTheCode) {
  const std::string page = replace_all(read_file(PGOKIT_SOURCE "/docs/limits.md"), ",", "");
  for (const auto& [row, most] : std::vector<std::pair<std::string, uintmax_t>>{
           {"the file", limit::config_mib},
           {"parts of a dotted key", limit::nesting},
           {"dots in all keys", limit::dots_in_keys},
           {"variants", limit::variants},
           {"a timeout", limit::days},
           {"configurations", limit::configurations},
           {"names and values", limit::configurations_mib},
           {"axes", limit::axes},
           {"`exclude` rules", limit::exclude_rules},
           {"text with its placeholders", limit::expanded_mib},
           {"pairs", limit::pairs_in_a_cover},
           {"steps", limit::steps_around_rules},
           {"a JSON file", limit::json_mib},
           {"nesting of JSON", limit::nesting},
           {"values in a JSON file", limit::json_values},
           {"phases", limit::metrics},
           {"each of stdout", Workload().output_limit / limit::mebibyte},
           {"files of raw profiles", train::most_raw_files},
           {"its own timings", runner::most_report_bytes / limit::mebibyte}}) {
    EXPECT_THAT(page, testing::ContainsRegex(fmt::format("\n\\| {}[^|]*\\| {} ", row, most)));
  }
}

}  // namespace
}  // namespace pgokit::test
