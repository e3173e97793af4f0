// Finds the fastest recipe that slows no configuration.
//
// It climbs greedily, and a step is kept only if it surely beats the recipe without it, so a tie
// goes to the simpler one. First come the profile and LTO, which matter most; then each tuning by
// itself, and the promising ones together; then the steps that need another round of training.
// The leader then meets release on every configuration, and is repaired if it loses on any. All of
// this is on training inputs, and picks among noisy figures, so none of them is reported.
#pragma once

#include "search/race.hpp"

namespace pgokit::search {

// The configurations of a race.
struct Course {
  enum class Base { none, sample, all };
  Base base = Base::sample;
  std::vector<std::string> also;
};

// Builds and times candidates, which are untrained recipes.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  // Gives those that can be built, have not failed, and are not the same program as an earlier one.
  virtual std::vector<Recipe> build(const std::vector<Recipe>& candidates) = 0;
  // The first is the baseline. The race's field lacks those that crashed, gave other output or took
  // too much memory; if that leaves fewer than two, or not the first, the race has no measurements.
  virtual Race race(const std::vector<Recipe>& candidates, const Course& course) = 0;
  // The share of the search's budget that is gone.
  virtual double spent() const = 0;
  // What a recipe, which may be committed, calls a configuration.
  virtual std::string stored_name(const std::string& configuration) { return configuration; }
};

// What may be tried, besides the plain profile.
struct Space {
  bool thin_lto = false;
  bool full_lto = false;
  bool summed_profile = false;
  bool second_round = false;
  bool bolt = false;
  std::vector<std::string> tunings;  // the most promising first
};

struct SearchResult {
  Recipe best;                 // release only if every other candidate failed
  bool beats_release = false;  // surely, and by more than the luck of its layout
  std::vector<RaceResult> races;
  Findings findings;
};

SearchResult find_fastest(Evaluator& evaluator, const Space& space);

}  // namespace pgokit::search
