#include <gtest/gtest.h>

#include <random>

#include "farm/message.hpp"
#include "farm/seen_inputs.hpp"
#include "farm/shard.hpp"
#include "farm/slurm_output.hpp"
#include "model/json.hpp"

namespace pgokit::farm {
namespace {

TEST(ShardShares, HoldEachConfigurationOnceAndAreEven) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::vector<Configuration> all(random() % 40);
    for (size_t index = 0; index < all.size(); ++index) all[index].name = std::to_string(index);
    std::vector<int> seen(all.size());
    for (ShardId id{1, 1 + random() % 50}; id.index <= id.count; ++id.index) {
      const auto share = id.share_of(all);
      EXPECT_LE(share.size() - all.size() / id.count, 1U);
      for (const Configuration& each : share) ++seen[std::stoul(each.name)];
    }
    EXPECT_EQ(seen, std::vector(all.size(), 1));
  }
}

TEST(Messages, KeepAnyBytesAndSharingAndRefuseEveryTruncation) {
  using Configurations = std::vector<Configuration>;
  const std::string odd("\xff\0'\n", 4);
  const auto workload = std::make_shared<Workload>(Workload{
      .command = {odd, ""}, .directory = "/a b", .env = {{"A", odd}}, .server = Server{{"serve"}}});
  const std::string bytes = encode(Configurations{{"one", workload}, {"two", workload}});
  const auto back = decode<Configurations>(bytes);
  EXPECT_EQ(encode(back), bytes);
  EXPECT_EQ(back.at(0).workload, back.at(1).workload);
  EXPECT_EQ(back.at(1).workload->command, workload->command);
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(decode<Configurations>(bytes.substr(0, size)), Failure);
}

TEST(Messages, KeepWhatTheStoredSpellingsLeaveOut) {
  const Measurement measurement{
      .cell = {{"a", "1"}, {"b", "2"}},
      .method = Method::self_timed,
      .series = {{"pgo", {{.round = 3, .wall = Seconds(0.1), .reported = Seconds(0)}}}}};
  const auto back = decode<Measurement>(encode(measurement));
  EXPECT_EQ(Json(back), Json(measurement));
  EXPECT_EQ(back.series.at(0).samples.at(0).wall, Seconds(0.1));
  EXPECT_EQ(back.series.at(0).samples.at(0).reported, Seconds(0));
  EXPECT_EQ(back.series.at(0).samples.at(0).system, std::nullopt);

  SeenInputs inputs;
  inputs.add(train::Footprint{.inputs = {{"/a", train::Input::Aspect::listing, "state"}}});
  EXPECT_EQ(decode<SeenInputs>(encode(inputs)).read.begin()->second.state, "state");
}

TEST(SlurmErrors, OfALostConnectionAreNoRefusal) {
  EXPECT_TRUE(slurm::tells_of_lost_connection(
      "sbatch: error: Batch job submission failed: Unexpected missing socket error"));
  EXPECT_FALSE(slurm::tells_of_lost_connection(
      "sbatch: error: Batch job submission failed: Invalid partition name specified"));
}

}  // namespace
}  // namespace pgokit::farm
