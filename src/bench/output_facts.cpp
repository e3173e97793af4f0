#include "bench/output_facts.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "bench/own_times.hpp"
#include "support/digest.hpp"

namespace pgokit::bench {
namespace {

// In a long output, positions that are this far apart share a fact. The numbers are different
// primes, so that a word which shares one fact with a timestamp does not share the other too.
constexpr size_t line_positions = 2039;
constexpr size_t word_positions = 4093;
constexpr size_t words_in_a_usual_line = 16;
constexpr size_t most_columns = 4096;
constexpr size_t longest_line = 1 << 16;  // a longer one counts as several
constexpr size_t bytes_that_tell_binary = 8000;

enum class View : uint64_t { whole, any_order, size, line, word, shape, column, time, bytes };

// The finaliser of SplitMix64, so that sums of these do not cancel.
uint64_t mix(uint64_t first, uint64_t second) {
  uint64_t bits = first * 0x9e3779b97f4a7c15 + second + 1;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

uint64_t key_of(View view, uint64_t index = 0) { return mix(static_cast<uint64_t>(view), index); }

// Hexadecimal ones may have no digit, by chance.
bool is_number(std::string_view word) {
  bool is_hexadecimal = word.size() > 1;
  for (const char letter : word) {
    if (letter >= '0' && letter <= '9') return true;
    is_hexadecimal &= (letter | 0x20) >= 'a' && (letter | 0x20) <= 'f';
  }
  return is_hexadecimal;
}

// Numbers are padded to their widths.
std::string_view without_padding(std::string_view gap) {
  while (gap.starts_with(' ')) gap.remove_prefix(1);
  while (gap.ends_with(' ')) gap.remove_suffix(1);
  return gap;
}

// One sum for each position, modulo `count`.
class Positions {
 public:
  explicit Positions(size_t count) : count_(count) {}

  void add(uint64_t position, uint64_t value, bool is_content) {
    const size_t index = position % count_;
    if (index >= sums_.size()) sums_.resize(index + 1);
    Fact& sum = sums_[index];
    sum.value += mix(position, value);
    sum.is_content |= is_content;
  }

  void add_to(Facts& facts, View view) const {
    for (size_t index = 0; index < sums_.size(); ++index) {
      if (sums_[index].value == 0) continue;
      Fact& fact = facts.emplace_back(sums_[index]);
      fact.key = key_of(view, index);
      fact.may_shift = view == View::word;
    }
  }

 private:
  size_t count_;
  Facts sums_;
};

class TextFacts {
 public:
  // Without a context, times are text like any other.
  explicit TextFacts(const std::optional<TimeContext>& context) : context_(context) {}

  // Gives the number of bytes that it has used. Progress bars end their lines with a return.
  size_t add(std::string_view text, bool is_last) {
    size_t start = 0;
    const char* const letters = text.data();
    for (size_t at = 0, size = text.size(); at < size; ++at) {
      if (letters[at] != '\n' && letters[at] != '\r' && at - start < longest_line &&
          !(is_last && at + 1 == size))
        continue;
      add_line(text.substr(start, at + 1 - start));
      start = at + 1;
    }
    return start;
  }

  Facts finish() const {
    Facts facts = {{key_of(View::whole), whole_, false, has_content_},
                   {key_of(View::any_order), any_order_, false, has_content_},
                   {key_of(View::size), lines_}};
    by_line_.add_to(facts, View::line);
    by_word_.add_to(facts, View::word);
    for (const auto& [key, fact] : columns_) facts.push_back(fact);
    return facts;
  }

 private:
  struct Field {
    View view = View::column;
    uint64_t value = 0;
    bool is_own_time = false;
  };

  void add_line(std::string_view line) {
    split_into_words(line, words_);
    fields_.clear();
    uint64_t exact = 0;  // but for its times, which are facts of their own
    uint64_t shape = 0;
    bool follows_time = false;
    bool has_time = false;
    bool has_number = false;
    uint64_t position = lines_ * words_in_a_usual_line;
    for (size_t index = 0; index < words_.size(); ++index, ++position) {
      const auto [gap, text] = words_[index];
      const std::string_view label = index == 0 || follows_time ? "" : words_[index - 1].text;
      const auto time = context_ ? time_at(words_, index, label, *context_) : std::nullopt;
      exact = hash_of(time || follows_time ? without_padding(gap) : gap, exact);
      shape = hash_of(without_padding(gap), shape);
      follows_time = time.has_value();
      if (time) {
        index += time->words - 1;
        const std::string_view all(text.begin(), words_[index].text.end());
        fields_.push_back({View::time, hash_of(all), time->may_be_own});
        has_time = true;
      } else if (!text.empty()) {
        const uint64_t word = hash_of(text);
        const bool is_field = is_number(text);
        if (is_field) fields_.push_back({View::column, word});
        exact = mix(exact, word);
        shape = mix(shape, is_field ? 0 : word);
        by_word_.add(position, word, is_field);
        has_number |= is_field;
      }
    }

    // A line that only says how long the run took is no result.
    const bool is_content = words_.size() > 1 && (!has_time || has_number);
    has_content_ |= is_content;
    whole_ = mix(whole_, exact);
    any_order_ += mix(0, exact);
    by_line_.add(lines_++, exact, is_content);
    add_to_column(key_of(View::shape, shape), {View::shape});
    for (size_t index = 0; index < fields_.size(); ++index)
      add_to_column(key_of(fields_[index].view, mix(shape, index)), fields_[index]);
  }

  void add_to_column(uint64_t key, const Field& field) {
    if (columns_.size() >= most_columns && !columns_.contains(key)) {
      if (field.view != View::time) return;
      key = key_of(View::time, field.is_own_time ? 1 : 0);  // no other fact has the times
    }
    const Fact empty{key, 0, true, field.view == View::column, field.view == View::shape};
    Fact& fact = columns_.try_emplace(key, empty).first->second;
    fact.value += mix(0, field.value);
    fact.is_own_time &= field.is_own_time;
  }

  std::optional<TimeContext> context_;
  std::vector<Word> words_;  // these two are of the latest line
  std::vector<Field> fields_;
  uint64_t whole_ = 0;
  uint64_t any_order_ = 0;
  uint64_t lines_ = 0;
  bool has_content_ = false;
  Positions by_line_{line_positions};
  Positions by_word_{word_positions};
  std::unordered_map<uint64_t, Fact> columns_;
};

class BinaryFacts {
 public:
  // Gives the number of bytes that it has used.
  size_t add(std::string_view bytes, bool is_last) {
    constexpr size_t piece = sizeof(uint64_t);
    const size_t used = is_last ? bytes.size() : bytes.size() / piece * piece;
    for (size_t at = 0; at < used; at += piece) {
      uint64_t value = 0;
      bytes.copy(reinterpret_cast<char*>(&value), piece, at);
      near_.add((size_ + at) / piece, value, true);
      far_.add((size_ + at) / piece, value, true);
    }
    size_ += used;
    return used;
  }

  Facts finish() const {
    Facts facts = {{key_of(View::size), size_}};
    near_.add_to(facts, View::line);
    far_.add_to(facts, View::bytes);
    return facts;
  }

 private:
  uint64_t size_ = 0;
  Positions near_{line_positions};
  Positions far_{word_positions};
};

template <typename Reader>
Facts read_with(Reader reader, const runner::Output& output, const std::vector<Mask>& masks) {
  std::string pending;
  read_masked(output.file, output.start, masks, [&](std::string_view bytes) {
    pending += bytes;
    pending.erase(0, reader.add(pending, false));
  });
  reader.add(pending, true);
  Facts facts = reader.finish();
  std::ranges::sort(facts, {}, &Fact::key);
  return facts;
}

bool is_binary(const runner::Output& output) {
  const MappedFile file(output.file);
  const size_t start = std::min<size_t>(output.start, file.bytes().size());
  const std::string_view sample = file.bytes().substr(start, bytes_that_tell_binary);
  // A few random bytes seldom have a zero among them.
  const size_t controls = std::ranges::count_if(sample, [](unsigned char byte) {
    return byte < ' ' && (byte < '\a' || byte > '\r') && byte != '\033';
  });
  return sample.find('\0') != std::string_view::npos || controls > sample.size() / 16;
}

}  // namespace

Facts facts_of(const runner::Output& output, const std::vector<Mask>& masks, Seconds run_time) {
  using Kind = runner::Output::Kind;
  if (is_binary(output)) return read_with(BinaryFacts(), output, masks);
  std::optional<TimeContext> context;
  if (output.kind != Kind::declared)
    context = {run_time, output.kind == Kind::log || output.file.extension() == ".log"};
  return read_with(TextFacts(context), output, masks);
}

const Fact* find_fact(const Facts& facts, uint64_t key) {
  const auto found = std::ranges::lower_bound(facts, key, {}, &Fact::key);
  return found != facts.end() && found->key == key ? &*found : nullptr;
}

}  // namespace pgokit::bench
