#include "store/run_database.hpp"

#include <SQLiteCpp/Database.h>

#include <random>

#include "model/json.hpp"
#include "sandbox/sandbox.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"

namespace pgokit::test {
namespace {

Sample random_sample(std::mt19937_64& random, int round) {
  std::lognormal_distribution<double> draw(0, 5);
  Sample sample{.round = round,
                .mode = static_cast<Mode>(random() % 3),
                .wall = Seconds(draw(random)),
                .cpu = Seconds(draw(random)),
                .peak_bytes = static_cast<int64_t>(random() >> 20)};
  if (random() % 2 == 0) sample.reported = Seconds(draw(random));
  if (random() % 2 == 0) sample.metrics = {{"größe", draw(random), "B", Better::higher, true}};
  if (random() % 2 == 0) sample.system = Seconds(draw(random));
  return sample;
}

Run random_run(uint64_t seed) {
  std::mt19937_64 random(seed);
  Run run{.kind = RunKind::commands,
          .project = "it's \"quoted\"",
          .seed = UINT64_MAX - seed,
          .min_effect = 0.025,
          .machine = {"cpu", 8, "Linux", "performance", 1.5},
          .variants = {{.name = "z", .bytes = 5'000'000'000}, {.name = "007", .contender = false}},
          .findings = {{FindingCode::drift, "two\nlines"}}};
  for (const char* name : {"w/n=2", "w/n=1"}) {
    Measurement measurement{.configuration = name,
                            .cell = {{"z", "1"}, {"a", "2"}},
                            .method = Method::shared_cpu,
                            .stopped_early = true,
                            .coverage = Coverage{0.25, {{"f", 0.25}}},
                            .series = {{"z", {}}, {"007", {}}}};
    for (Series& series : measurement.series) {
      for (int round = 0; round < 20; ++round)
        series.samples.push_back(random_sample(random, round));
    }
    run.measurements.push_back(measurement);
  }
  return run;
}

Json everything_in(const Run& run) {
  Json json = Json::array({run.id, Json(run)});
  for (const Measurement& measurement : run.measurements) {
    json.push_back(measurement);
    for (const Series& series : measurement.series) {
      for (const Sample& sample : series.samples) {
        json.push_back({series.variant, sample.round, sample.mode, sample.wall, sample.cpu,
                        sample.peak_bytes, sample.reported, sample.metrics, sample.system});
      }
    }
  }
  return json;
}

class RunDatabase : public Sandbox {
 protected:
  std::string refusal(std::optional<int64_t> id) const {
    try {
      store::load_run(file, id);
    } catch (const Error& error) {
      return name_of(error.code());
    }
    return "none";
  }

  std::vector<int64_t> ids(int most) const {
    return map_to_vector(store::list_runs(file, {.most = most}), &pgokit::Run::id);
  }

  fs::path file = root / "runs.db";
};

TEST_F(RunDatabase, GivesEveryRunBackExactly) {
  std::vector runs = {random_run(1), random_run(2), random_run(3)};
  for (auto& each : runs) store::save_run(file, each);
  for (const auto& each : runs)
    EXPECT_EQ(everything_in(store::load_run(file, each.id)), everything_in(each));
  EXPECT_EQ(store::load_run(file, std::nullopt).id, 3);
  EXPECT_THAT(ids(2), testing::ElementsAre(3, 2));
  EXPECT_EQ(refusal(4), "no-run");
}

TEST_F(RunDatabase, OfANewerFormatIsRefused) {
  auto stored = random_run(1);
  store::save_run(file, stored);
  SQLite::Database(file.string(), SQLite::OPEN_READWRITE).exec("PRAGMA user_version = 3");
  EXPECT_EQ(refusal(1), "newer-format");
}

TEST_F(RunDatabase, IsNotCreatedByReading) {
  EXPECT_TRUE(ids(10).empty());
  EXPECT_EQ(refusal(std::nullopt), "no-run");
  EXPECT_FALSE(fs::exists(file));
}

TEST_F(RunDatabase, ThatIsDamagedIsReported) {
  write(file, std::string(2000, 'x'));
  EXPECT_EQ(refusal(1), "bad-database");
}

TEST_F(RunDatabase, StoresARunWholeOrNotAtAll) {
  auto good = random_run(1);
  store::save_run(file, good);
  auto bad = random_run(2);
  bad.measurements.back().series.back().samples.back().wall = Seconds(std::nan(""));
  EXPECT_THROW(store::save_run(file, bad), Failure);
  EXPECT_THAT(ids(10), testing::ElementsAre(1));
}

}  // namespace
}  // namespace pgokit::test
