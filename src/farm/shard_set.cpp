#include "farm/shard_set.hpp"

#include <fmt/core.h>

#include "farm/message.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::farm {
namespace {

constexpr const char* train_alike =
    "Train every shard and merge them from one commit, with the same inputs, compiler and options.";

Failure mismatch(const Shard& shard, const std::string& problem,
                 const std::string& hint = train_alike) {
  return {ErrorCode::mismatched_shard, shard.title() + " " + problem, hint};
}

std::vector<fs::path> shards_in(const fs::path& folder) {
  if (holds_shard(folder)) return {folder};
  std::vector<fs::path> found;
  if (fs::is_directory(folder)) found.assign(fs::directory_iterator(folder), {});
  std::erase_if(found, std::not_fn(holds_shard));
  if (found.empty()) {
    throw Failure(ErrorCode::missing_shard, "there is no shard in " + folder.string(),
                  "Name the folders that `pgo-train --shard I/N --output DIR` wrote.");
  }
  std::ranges::sort(found);
  return found;
}

// Blames a shard that differs from most.
template <typename Aspect>
void require_alike(const std::vector<Shard>& shards, const std::string& name,
                   const Aspect& aspect) {
  std::map<std::string, std::vector<const Shard*>> kinds;
  for (const Shard& shard : shards) kinds[encode(std::invoke(aspect, shard))].push_back(&shard);
  if (kinds.size() == 1) return;
  const auto [rare, usual] =
      std::ranges::minmax_element(kinds, {}, [](const auto& kind) { return kind.second.size(); });
  throw mismatch(*rare->second.front(),
                 "differs from " + usual->second.front()->title() + " in " + name);
}

// Holds each shard's files against the merge's checkout, but for those that any shard wrote.
class FileCheck {
 public:
  FileCheck(const Project& project, const std::vector<Shard>& shards)
      : checkout_(project), sources_(checkout_.source_names()) {
    for (const Shard& shard : shards)
      written_.insert(shard.inputs.written.begin(), shard.inputs.written.end());
  }

  void require_match(const Shard& shard) {
    require_same(shard, "source", shard.sources, sources_);
    FileDigests inputs = shard.inputs.named;
    for (const auto& [name, digest] : shard.inputs.reached) {
      if (written_.contains(name)) continue;
      const Shard& first = *first_to_reach_.try_emplace(name, &shard).first->second;
      if (!checkout_.digest_of(name).empty()) {
        inputs[name] = digest;
      } else if (first.inputs.reached.at(name) != digest) {
        throw mismatch(shard, "differs from " + first.title() + " in " + checkout_.shown(name));
      }
    }
    std::vector<std::string> here;
    for (const std::string& folder : shard.inputs.folders) append(here, checkout_.names_in(folder));
    require_same(shard, "inputs", inputs, here);
  }

 private:
  void require_same(const Shard& shard, const std::string& kind, FileDigests theirs,
                    const std::vector<std::string>& here) {
    for (const std::string& name : here) theirs.try_emplace(name);
    std::vector<std::string> different;
    for (const auto& [name, digest] : theirs) {
      if (written_.contains(name) || checkout_.digest_of(name) == digest) continue;
      std::string& shown = different.emplace_back(checkout_.shown(name));
      if (digest.empty()) shown += " (only here)";
      if (checkout_.digest_of(name).empty()) shown += " (missing here)";
    }
    if (!different.empty())
      throw mismatch(shard, "had other " + kind + " than this checkout: " + some_of(different));
  }

  Checkout checkout_;
  std::vector<std::string> sources_;
  std::set<std::string> written_;
  std::map<std::string, const Shard*> first_to_reach_;
};

// Plain counters that saw no thread count just as atomic ones do. Continuous ones record less.
Counting common_counting(const std::vector<Shard>& shards, size_t round) {
  const Shard& sturdiest = *std::ranges::max_element(
      shards, {}, [&](const Shard& shard) { return shard.rounds[round].counting; });
  const Counting counting = sturdiest.rounds[round].counting;
  std::vector<std::string> others;
  for (const Shard& shard : shards) {
    const Round& own = shard.rounds[round];
    if (own.counting != counting && !own.profiles.empty()) others.push_back(shard.title());
  }
  if (counting != Counting::continuous || others.empty()) return counting;
  throw mismatch(sturdiest,
                 "has continuous counters, which do not mix with those of " + some_of(others),
                 "Train every shard with --counters continuous.");
}

}  // namespace

ShardSet::ShardSet(const std::vector<fs::path>& folders) {
  for (const fs::path& folder : folders) {
    for (const fs::path& each : shards_in(folder)) shards_.push_back(read_shard(each));
  }
  std::ranges::sort(shards_, {},
                    [](const Shard& shard) { return std::tie(shard.id.index, shard.folder); });
  require_alike(shards_, "the number of shards", [](const Shard& shard) { return shard.id.count; });
  require_each_once();
}

void ShardSet::require_each_once() const {
  const auto index_of = [](const Shard& shard) { return shard.id.index; };
  if (const auto twin = std::ranges::adjacent_find(shards_, {}, index_of); twin != shards_.end()) {
    throw Failure(ErrorCode::repeated_shard,
                  fmt::format("shard {} is given twice: {} and {}", twin->id.text(),
                              twin[0].folder.string(), twin[1].folder.string()),
                  "Give each shard once, or its counts would be doubled.");
  }
  std::vector<std::string> missing;
  for (ShardId id{1, first().id.count}; id.index <= id.count; ++id.index) {
    if (!std::ranges::binary_search(shards_, id.index, {}, index_of)) missing.push_back(id.text());
  }
  if (missing.empty()) return;
  throw Failure(
      ErrorCode::missing_shard,
      fmt::format(
          fmt::runtime(missing.size() == 1 ? "shard {} is missing" : "shards {} are missing"),
          some_of(missing, 10)),
      "Name its folder too, or make it: pgo-train --shard " + missing.front() + " --output DIR");
}

void ShardSet::require_match(const Project& project) const {
  const std::string config = Checkout(project).config_digest();
  FileCheck files(project, shards_);
  for (const Shard& shard : shards_) {
    if (shard.config != config)
      throw mismatch(shard,
                     "had another " + project.file.filename().string() + " than this checkout");
    files.require_match(shard);
  }
  require_alike(shards_, "--only", &Shard::only);
  require_alike(shards_, "--variants", &Shard::variants);
  for (const auto& circumstance : first().circumstances) {
    require_alike(shards_, "its " + circumstance.first,
                  [&](const Shard& shard) { return shard.circumstances.at(circumstance.first); });
  }
  require_alike(shards_, "the variant that its stored manifest had chosen",
                [](const Shard& shard) { return map_to_vector(shard.rounds, &Round::id); });
}

std::optional<Round> ShardSet::round(const RoundId& wanted, const CompilerId& compiler) const {
  const auto serves = [&](const Round& round) {
    return round.id.owner == wanted.owner && round.id.steps == wanted.steps &&
           std::ranges::all_of(wanted.added,
                               [&](const std::string& name) { return has(round.id.added, name); });
  };
  const size_t number = std::ranges::find_if(first().rounds, serves) - first().rounds.begin();
  if (number == first().rounds.size()) return std::nullopt;

  for (const Shard& shard : shards_) {
    const std::string used = shard.rounds[number].compiler.text();
    if (used != compiler.text())
      throw mismatch(shard,
                     "was built with " + used + ", but the compiler here is " + compiler.text());
  }
  require_alike(shards_, "the configurations or cases that it listed",
                [&](const Shard& shard) { return shard.rounds[number].listing; });
  Round whole{.id = wanted, .compiler = compiler, .counting = common_counting(shards_, number)};
  whole.profiles.resize(first().rounds[number].total);
  for (const Shard& shard : shards_) {
    const Round& part = shard.rounds[number];
    for (size_t place = 0; place < part.profiles.size(); ++place)
      whole.profiles.at(shard.id.position_of(place)) = part.profiles[place];
    append(whole.findings, part.findings);
  }
  return whole;
}

}  // namespace pgokit::farm
