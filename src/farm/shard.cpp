#include "farm/shard.hpp"

#include <fmt/core.h>

#include <charconv>

#include "config/matrix.hpp"
#include "model/json.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/json_file.hpp"

namespace pgokit::farm {

PGOKIT_JSON(ShardId, index, count)
PGOKIT_JSON(RoundId, owner, steps, added)
PGOKIT_JSON(Counts, file, count, hot_functions, files_read)
PGOKIT_JSON(ShardProfile, cell, name, values, harness, harness_case, counts, digest)
PGOKIT_JSON(Round, id, compiler, counting, total, listing, profiles, findings)
PGOKIT_JSON(Inputs, named, folders, reached, written)
PGOKIT_JSON(Shard, id, only, variants, config, circumstances, sources, inputs, rounds)

namespace {

constexpr int shard_format = 1;
constexpr const char* index_name = "pgo-shard.json";
constexpr const char* counts_name = "pgo-counts";
constexpr size_t most_shards = 100'000;

std::string checksum_of(const Json& shard) {
  return Digest().add("shard", json_text(shard, -1)).hex();
}

size_t whole_number(std::string_view text) {
  size_t number = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.begin(), end, number).ptr == end ? number : 0;
}

Failure damaged(const std::string& shard, const std::string& problem) {
  return {ErrorCode::damaged_shard, shard + " is damaged: " + problem,
          "Copy its whole folder again, or train that shard again."};
}

}  // namespace

std::optional<ShardId> ShardId::parse(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash == std::string_view::npos) return std::nullopt;
  const ShardId id{whole_number(text.substr(0, slash)), whole_number(text.substr(slash + 1))};
  if (id.index == 0 || id.index > id.count || id.count > most_shards) return std::nullopt;
  return id;
}

std::string ShardId::text() const { return fmt::format("{}/{}", index, count); }

std::vector<Configuration> ShardId::share_of(const std::vector<Configuration>& all) const {
  std::vector<Configuration> share;
  while (position_of(share.size()) < all.size()) share.push_back(all[position_of(share.size())]);
  return share;
}

ShardProfile shard_profile(const train::ConfigurationProfile& profile) {
  const Configuration& configuration = profile.configuration;
  Values cell = configuration.cell;
  if (configuration.harness != Harness::none) cell.pop_back();
  return {config::configuration_name(configuration.workload->name, cell),
          configuration.name,
          configuration.cell,
          configuration.harness,
          configuration.harness_case,
          counts_of(profile)};
}

train::Training training_of(const Round& round, const std::vector<Configuration>& configurations,
                            int jobs) {
  std::map<std::string, const Configuration*> cells;
  for (const Configuration& each : configurations) cells[each.name] = &each;
  std::vector<Configuration> trained;
  std::vector<Counts> counts;
  for (const ShardProfile& profile : round.profiles) {
    if (!cells.contains(profile.cell)) continue;
    Configuration& each = trained.emplace_back(*cells.at(profile.cell));
    each.name = profile.name;
    each.cell = profile.values;
    each.harness = profile.harness;
    each.harness_case = profile.harness_case;
    counts.push_back(profile.counts);
  }
  return {.profiles = profiles_of(trained, counts, jobs), .findings = summarise(round.findings)};
}

bool holds_shard(const fs::path& folder) { return fs::is_regular_file(folder / index_name); }

void require_room_for_shard(const fs::path& folder) {
  if (!fs::exists(folder) || holds_shard(folder)) return;
  if (fs::is_directory(folder) && fs::is_empty(folder)) return;
  throw UsageError(ErrorCode::output_in_use, folder.string() + " exists, and is not a shard",
                   "Give --output a new or empty folder.");
}

void write_shard(Shard shard, const fs::path& folder) {
  fs::create_directories(folder);
  // From here on the folder is known as ours, and as unfinished.
  write_file(folder / index_name, "");
  make_empty_directory(folder / counts_name);
  size_t number = 0;
  for (Round& round : shard.rounds) {
    for (ShardProfile& profile : round.profiles) {
      fs::path& file = profile.counts.file;
      const fs::path name = std::to_string(number++) + file.extension().string();
      profile.digest = digest_of_path(file);
      fs::copy(file, folder / counts_name / name, fs::copy_options::recursive);
      file = name;
    }
  }
  const Json body = shard;
  write_atomically(
      folder / index_name,
      json_text({{"format", shard_format}, {"checksum", checksum_of(body)}, {"shard", body}}));
}

Shard read_shard(const fs::path& folder) try {
  const std::string name = "the shard in " + folder.string();
  const Json stored = read_json(folder / index_name);
  if (!stored.is_object() || !stored.contains("format"))
    throw damaged(name, std::string(index_name) + " is unfinished or unreadable");
  if (stored.at("format") != shard_format) {
    throw Failure(ErrorCode::mismatched_shard, name + " is from another version of pgokit",
                  "Use one version for the shards and the merge.");
  }
  const Json body = stored.value("shard", Json());
  if (stored.value("checksum", Json()) != checksum_of(body))
    throw damaged(name, std::string(index_name) + " has been altered");

  auto shard = body.get<Shard>();
  shard.folder = folder;
  for (Round& round : shard.rounds) {
    for (ShardProfile& profile : round.profiles) {
      fs::path& file = profile.counts.file;
      file = fs::absolute(folder) / counts_name / file.filename();
      if (digest_of_path(file) != profile.digest)
        throw damaged(shard.title(), "the profile of " + profile.name + " is missing or altered");
    }
  }
  return shard;
} catch (const Json::exception& error) {
  throw damaged("the shard in " + folder.string(),
                fmt::format("{} is unfinished or unreadable: {}", index_name, reason_of(error)));
}

}  // namespace pgokit::farm
