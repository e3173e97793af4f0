#include "bench/expected_outputs.hpp"

#include <algorithm>
#include <utility>

#include "support/digest.hpp"

namespace pgokit::bench {
namespace {

using Kind = runner::Output::Kind;

// A clock surprises once with its fraction, its seconds and its minutes.
constexpr int most_surprises_of_a_steady_output = 3;
constexpr size_t most_digests_kept = 64;
constexpr uintmax_t most_bytes_read_at_once = 64 << 10;

// These stand in for the key of a fact.
constexpr uint64_t new_kind_of_line = UINT64_MAX;
constexpr uint64_t other_bytes = 0;

bool holds_in(const Fact& fact, const Facts& facts) {
  const Fact* same = find_fact(facts, fact.key);
  return same != nullptr && same->agrees_with(fact);
}

}  // namespace

bool Difference::recurs_in(const Difference& other) const {
  if (kind != other.kind) return false;
  if (kind == Kind::extra) return true;  // its name may be a random one
  const auto differs_there_too = [&](uint64_t key) {
    return std::ranges::binary_search(other.facts, key);
  };
  return baselines_file == other.baselines_file &&
         (kind == Kind::missing || std::ranges::any_of(facts, differs_there_too));
}

SeenOutput ExpectedOutputs::look_at(const runner::Output& output,
                                    const std::function<Facts()>& read_facts) {
  SeenOutput seen{output};
  read_masked(output.file, output.start, {},
              [&](std::string_view bytes) { seen.digest = hash_of(bytes, seen.digest); });
  bool needs_facts = !expected_.empty() || fs::file_size(output.file) <= most_bytes_read_at_once;
  if (const auto known = expected_.find(output.name); known != expected_.end()) {
    Expected& expected = known->second;
    const bool is_new = !expected.passed.contains(seen.digest);
    if (is_new && expected.is_unread()) expected.reading = Expected::Reading::wanted;
    needs_facts = is_new || expected.reading == Expected::Reading::wanted;
    seen.precedes_reading = expected.is_unread();
  }
  if (needs_facts) seen.facts = read_facts();
  return seen;
}

// By name. A file with a new name, such as one with a process id, is taken for one that is missing.
ExpectedOutputs::Pairing ExpectedOutputs::pair_up(const Observation& run, bool is_baseline) const {
  Pairing pairing;
  std::set<std::string> names;
  for (const SeenOutput& seen : run.outputs) names.insert(seen.output.name);
  for (const auto& [name, expected] : expected_) {
    if (!names.contains(name) && (run.has_other_files || expected.output.kind != Kind::other_file))
      pairing.missing.push_back(name);
  }
  for (const SeenOutput& seen : run.outputs) {
    if (expected_.contains(seen.output.name)) {
      pairing.paired.emplace_back(&seen, seen.output.name);
      continue;
    }
    const auto renamed = std::ranges::find_if(pairing.missing, [&](const std::string& name) {
      const Expected& expected = expected_.at(name);
      return expected.output.kind == seen.output.kind && (is_baseline || expected.name_varies);
    });
    if (renamed == pairing.missing.end()) {
      pairing.extra.push_back(&seen);
    } else {
      pairing.paired.emplace_back(&seen, *renamed);
      pairing.missing.erase(renamed);
    }
  }
  return pairing;
}

size_t ExpectedOutputs::Expected::count_new_shapes(const Facts& seen) const {
  return std::ranges::count_if(seen, [&](const Fact& fact) {
    return fact.is_shape && !std::ranges::binary_search(first_shapes, fact.key);
  });
}

void ExpectedOutputs::Expected::start_from(const Facts& seen) {
  facts = seen;
  for (const Fact& fact : facts) {
    if (fact.is_shape) first_shapes.push_back(fact.key);
  }
}

bool ExpectedOutputs::Expected::learn(const SeenOutput& output) {
  const Facts& seen = output.facts.value();
  if (is_unread()) {
    reading = passed.contains(output.digest) ? Reading::done : Reading::done_after_it_varied;
    start_from(seen);
    return true;
  }
  const size_t new_shapes = count_new_shapes(seen);
  const bool is_surprise =
      std::erase_if(facts, [&](const Fact& fact) { return !holds_in(fact, seen); }) > 0 ||
      new_shapes > most_new_shapes;
  most_new_shapes = std::max(most_new_shapes, new_shapes);
  surprises += is_surprise ? 1 : 0;
  return is_surprise;
}

void ExpectedOutputs::Expected::note_passed(const SeenOutput& seen) {
  if (!seen.facts) return;
  if (passed.size() < most_digests_kept) passed.insert(seen.digest);
  times_differ |= std::ranges::any_of(facts, [&](const Fact& fact) {
    const Fact* same = fact.is_own_time ? find_fact(*seen.facts, fact.key) : nullptr;
    return same != nullptr && same->value != fact.value;
  });
}

bool ExpectedOutputs::learn(const Observation& run) {
  const bool is_first = expected_.empty();
  const Pairing pairing = pair_up(run, true);
  bool was_surprised = !is_first && !pairing.extra.empty();
  for (const auto& [seen, name] : pairing.paired) {
    Expected& expected = expected_.at(name);
    expected.output = seen->output;
    if (seen->output.name != name) was_surprised |= !std::exchange(expected.name_varies, true);
    if (!seen->facts) continue;
    was_surprised |= expected.learn(*seen);
    expected.note_passed(*seen);
  }
  for (const std::string& name : pairing.missing) {
    Expected& expected = expected_.at(name);
    was_surprised |= !std::exchange(expected.is_optional, true);
    expected.reading = Expected::Reading::done;
    expected.facts.clear();  // no further run of the baseline may show which of them vary
  }
  for (const SeenOutput* seen : pairing.extra) {
    Expected& expected = expected_[seen->output.name] = {
        .output = seen->output, .passed = {seen->digest}, .is_optional = !is_first};
    if (!seen->facts) {
      expected.reading = Expected::Reading::put_off;
    } else if (is_first) {
      expected.start_from(*seen->facts);
    }
  }
  return was_surprised;
}

std::vector<Difference> ExpectedOutputs::differences(const Observation& run) const {
  const Pairing pairing = pair_up(run, false);
  std::vector<Difference> found;
  for (const auto& [seen, name] : pairing.paired) {
    const Expected& expected = expected_.at(name);
    if (!seen->facts || expected.passed.contains(seen->digest)) continue;
    std::vector<uint64_t> keys;
    bool has_other_value = false;  // and not just another form
    for (const Fact& fact : expected.facts) {
      if (holds_in(fact, *seen->facts)) continue;
      keys.push_back(fact.key);
      has_other_value |= !fact.may_shift && find_fact(*seen->facts, fact.key) != nullptr;
    }
    if (!expected.is_optional && expected.count_new_shapes(*seen->facts) > expected.most_new_shapes)
      keys.push_back(new_kind_of_line);
    if (expected.is_unread()) keys = {other_bytes};
    if (keys.empty()) continue;
    const bool may_be_chance =
        expected.surprises > (has_other_value ? most_surprises_of_a_steady_output : 0) ||
        (seen->precedes_reading && expected.reading == Expected::Reading::done_after_it_varied);
    found.push_back({Difference::Kind::contents, seen->output, expected.output.file,
                     std::move(keys), may_be_chance});
  }
  for (const std::string& name : pairing.missing) {
    const Expected& expected = expected_.at(name);
    if (!expected.is_optional)
      found.push_back({Difference::Kind::missing, expected.output, expected.output.file});
  }
  for (const SeenOutput* seen : pairing.extra)
    found.push_back({Difference::Kind::extra, seen->output});
  return found;
}

void ExpectedOutputs::accept(const Observation& run) {
  for (const auto& [seen, name] : pair_up(run, false).paired) expected_.at(name).note_passed(*seen);
}

std::vector<std::string> ExpectedOutputs::partly_compared() const {
  std::vector<std::string> names;
  for (const auto& [name, expected] : expected_) {
    if (expected.surprises > 0 || expected.is_optional || expected.times_differ ||
        expected.reading == Expected::Reading::done_after_it_varied)
      names.push_back(name);
  }
  return names;
}

bool ExpectedOutputs::has_content() const {
  return std::ranges::any_of(expected_, [](const auto& entry) {
    return entry.second.is_unread() || std::ranges::any_of(entry.second.facts, &Fact::is_content);
  });
}

}  // namespace pgokit::bench
