// Both files are a header of four words, then records: a tag, a length in bytes, and the data.
#include "profile/gcda.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "support/error.hpp"

namespace pgokit::profile {
namespace {

constexpr uint32_t gcda_magic = 0x67636461;
constexpr uint32_t function_tag = 0x01000000;
constexpr uint32_t summary_tag = 0xa1000000;
constexpr uint32_t first_counter_tag = 0x01a10000;
constexpr int counter_tag_shift = 17;
constexpr uint32_t most_counter_kinds = 16;
constexpr size_t most_values_per_site = 32;
// Zeros take no room in the file, so a damaged length could otherwise claim gigabytes.
constexpr size_t most_zeros = 1 << 24;

enum Kind : uint32_t { top_values = 3, indirect_calls = 4, address_bits = 6, first_run_order = 7 };

Failure damaged(const fs::path& file, const std::string& problem) {
  return {ErrorCode::bad_profile, file.string() + " " + problem,
          "Check the free space, and train again."};
}

class Cursor {
 public:
  Cursor(std::string_view bytes, const fs::path& file) : rest_(bytes), file_(file) {}

  bool at_end() const { return rest_.empty(); }

  std::string_view take(size_t size) {
    if (size > rest_.size()) throw damaged(file_, "is truncated");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  uint32_t word() {
    uint32_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  int64_t count() {
    const uint64_t low = word();
    return static_cast<int64_t>(low | uint64_t{word()} << 32);
  }

  std::string text() {
    const std::string_view bytes = take(word());
    return std::string(bytes.substr(0, bytes.find('\0')));
  }

 private:
  std::string_view rest_;
  const fs::path& file_;
};

// Wraps around, as GCC's own counters do.
void add_scaled(int64_t& sum, uint64_t count, uint64_t scale) {
  sum = static_cast<int64_t>(static_cast<uint64_t>(sum) + count * scale);
}

// Each site is its total, a number of pairs, and those pairs of value and count.
std::vector<int64_t> add_value_sites(const std::vector<int64_t>& ours,
                                     const std::vector<int64_t>& theirs, uint64_t multiplier) {
  std::vector<int64_t> sum;
  for (size_t our_at = 0, their_at = 0; their_at < theirs.size();) {
    int64_t total = 0;
    bool dropped_some = false;  // which GCC marks with a negative total
    std::map<int64_t, int64_t> counts;
    const auto add_site = [&](const std::vector<int64_t>& sites, size_t& at, uint64_t scale) {
      const int64_t site_total = sites.at(at++);
      dropped_some |= site_total < 0;
      add_scaled(total, site_total, site_total < 0 ? -scale : scale);
      for (int64_t pairs = sites.at(at++); pairs > 0; --pairs, at += 2)
        add_scaled(counts[sites.at(at)], sites.at(at + 1), scale);
    };
    if (!ours.empty()) add_site(ours, our_at, 1);
    add_site(theirs, their_at, multiplier);

    std::vector<std::pair<int64_t, int64_t>> pairs(counts.begin(), counts.end());
    std::ranges::sort(pairs, {},
                      [](const auto& pair) { return std::pair(~pair.second, pair.first); });
    dropped_some |= pairs.size() > most_values_per_site;
    pairs.resize(std::min(pairs.size(), most_values_per_site));
    total &= INT64_MAX;
    sum.insert(sum.end(), {dropped_some ? -total : total, static_cast<int64_t>(pairs.size())});
    for (const auto& [value, count] : pairs) sum.insert(sum.end(), {value, count});
  }
  return sum;
}

void add_counters(uint32_t kind, std::vector<int64_t>& ours, const std::vector<int64_t>& theirs,
                  uint64_t multiplier) {
  if (kind == top_values || kind == indirect_calls) {
    ours = add_value_sites(ours, theirs, multiplier);
    return;
  }
  ours.resize(theirs.size());
  for (size_t at = 0; at < theirs.size(); ++at) {
    if (kind == address_bits || kind > first_run_order) {
      ours[at] |= theirs[at];
    } else if (kind != first_run_order) {
      add_scaled(ours[at], theirs[at], multiplier);
    } else if (theirs[at] != 0 && (ours[at] == 0 || theirs[at] < ours[at])) {
      ours[at] = theirs[at];
    }
  }
}

}  // namespace

Gcda::Gcda(const fs::path& file) : file_(file) {
  const MappedFile mapped(file);
  Cursor input(mapped.bytes(), file);
  header_ = {input.word(), input.word(), input.word(), input.word()};
  if (header_[0] != gcda_magic) throw damaged(file, "is not a GCC counter file");

  GcdaFunction* function = nullptr;
  size_t all_zeros = 0;
  // A zero ends the file, so one that was cut between records is noticed too.
  while (const uint32_t tag = input.word()) {
    const auto length = static_cast<int32_t>(input.word());
    // A negative length stands for that many bytes of zeros.
    Cursor record(input.take(std::max(length, 0)), file);
    const uint32_t kind = (tag - first_counter_tag) >> counter_tag_shift;
    if (tag == function_tag && length > 0) {
      const GcdaFunction read{record.word(), record.word(), record.word(), {}};
      function = &(functions_[read.id] = read);
    } else if (kind < most_counter_kinds && function != nullptr) {
      std::vector<int64_t>& counters = function->counters[kind];
      const size_t zeros = -std::min<int64_t>(length, 0) / sizeof(int64_t);
      all_zeros += zeros;
      if (all_zeros > most_zeros) throw damaged(file, "has a record of an impossible length");
      counters.resize(zeros);
      while (!record.at_end()) counters.push_back(record.count());
    }
  }
}

void Gcda::add(const Gcda& other, uint64_t multiplier) {
  if (header_.empty()) header_ = other.header_;
  for (const auto& [id, theirs] : other.functions_) {
    GcdaFunction& ours =
        functions_.try_emplace(id, GcdaFunction{id, theirs.line_checksum, theirs.flow_checksum, {}})
            .first->second;
    if (ours.flow_checksum != theirs.flow_checksum)
      throw damaged(other.file_, "is of another build");
    for (const auto& [kind, counters] : theirs.counters) {
      try {
        add_counters(kind, ours.counters[kind], counters, multiplier);
      } catch (const std::out_of_range&) {
        throw damaged(other.file_, "has an unfinished list of values");
      }
    }
  }
}

void Gcda::set_summary(uint64_t sum_of_maxima) {
  sum_of_maxima_ = static_cast<uint32_t>(std::min<uint64_t>(sum_of_maxima, INT32_MAX));
}

std::string Gcda::bytes() const {
  // The stamp, which is the time of the build, is left out, so that equal counts give equal bytes.
  std::vector<uint32_t> words = {header_[0], header_[1], 0, 0, summary_tag, 8, 1, sum_of_maxima_};
  for (const auto& [id, function] : functions_) {
    words.insert(words.end(),
                 {function_tag, 12, id, function.line_checksum, function.flow_checksum});
    for (const auto& [kind, counters] : function.counters) {
      const auto length = static_cast<uint32_t>(counters.size() * sizeof(int64_t));
      const bool all_zero = std::ranges::all_of(counters, [](int64_t count) { return count == 0; });
      words.insert(words.end(),
                   {first_counter_tag + (kind << counter_tag_shift), all_zero ? -length : length});
      for (size_t at = 0; at < counters.size() && !all_zero; ++at) {
        words.insert(words.end(), {static_cast<uint32_t>(counters[at]),
                                   static_cast<uint32_t>(counters[at] >> 32)});
      }
    }
  }
  words.push_back(0);
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

Notes read_notes(const fs::path& gcno) {
  const MappedFile mapped(gcno);
  Cursor input(mapped.bytes(), gcno);
  input.take(4 * sizeof(uint32_t));
  const fs::path working_folder = input.text();
  input.word();
  Notes notes{.folders = {working_folder}};
  while (!input.at_end()) {
    const uint32_t tag = input.word();
    Cursor record(input.take(input.word()), gcno);
    if (tag != function_tag) continue;
    const uint32_t id = record.word();
    record.take(2 * sizeof(uint32_t));
    notes.functions[id] = record.text();
    record.word();
    notes.folders.insert((working_folder / record.text()).lexically_normal().parent_path());
  }
  return notes;
}

}  // namespace pgokit::profile
