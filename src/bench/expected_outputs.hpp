// What a configuration's runs must leave: every fact on which all runs of the baseline agree.
#pragma once

#include <map>
#include <set>

#include "bench/output_facts.hpp"

namespace pgokit::bench {

struct SeenOutput {
  runner::Output output;
  uint64_t digest = 0;
  std::optional<Facts> facts;     // none if the digest is enough
  bool precedes_reading = false;  // it is older than the run that the expected facts are from
};

// All that one run left.
struct Observation {
  std::vector<SeenOutput> outputs;
  bool has_other_files = true;  // they were looked for
};

struct Difference {
  enum class Kind { contents, missing, extra };

  Kind kind = Kind::contents;
  runner::Output output;        // the run's; or the baseline's, if the run has none
  fs::path baselines_file;      // empty if it has none
  std::vector<uint64_t> facts;  // the keys of those that differ, in order
  // One run may differ so by chance: the baseline keeps on varying in new places, or what varies
  // may just have taken a rare form, such as a number with a sign.
  bool may_be_chance = false;

  bool recurs_in(const Difference& other) const;
};

class ExpectedOutputs {
 public:
  // Reads what it must, since the next run may write over it.
  SeenOutput look_at(const runner::Output& output, const std::function<Facts()>& read_facts);

  // Of a run of the baseline. Whether it varied in a place where it had not before.
  bool learn(const Observation& run);

  std::vector<Difference> differences(const Observation& run) const;
  // Of a run with no differences, so that the same bytes need not be looked into again.
  void accept(const Observation& run);

  // The names of the outputs of which some part is left out.
  std::vector<std::string> partly_compared() const;
  // Whether any result at all is compared.
  bool has_content() const;

 private:
  struct Expected {
    runner::Output output;  // of the baseline's latest run
    Facts facts;
    std::set<uint64_t> passed;  // digests
    int surprises = 0;          // runs of the baseline that varied in a new place
    bool is_optional = false;   // the baseline does not always write it
    bool name_varies = false;
    bool times_differ = false;
    // A large output is only hashed for as long as every run gives the same bytes.
    enum class Reading { put_off, wanted, done, done_after_it_varied } reading = Reading::done;
    // These tell a line that the baseline never prints, even where its number of lines varies.
    std::vector<uint64_t> first_shapes;  // of its first run, in order
    size_t most_new_shapes = 0;          // that any later run had besides

    size_t count_new_shapes(const Facts& seen) const;
    bool is_unread() const { return reading == Reading::put_off || reading == Reading::wanted; }
    void start_from(const Facts& seen);
    bool learn(const SeenOutput& output);
    void note_passed(const SeenOutput& seen);
  };

  struct Pairing {
    std::vector<std::pair<const SeenOutput*, std::string>> paired;  // with the expected one's name
    std::vector<const SeenOutput*> extra;
    std::vector<std::string> missing;
  };
  Pairing pair_up(const Observation& run, bool is_baseline) const;

  std::map<std::string, Expected> expected_;  // by name
};

}  // namespace pgokit::bench
