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

// Where candidates are built and timed.
class Lab {
 public:
  virtual ~Lab() = default;

  // Gives those that can be built, and are not the same program as an earlier candidate.
  virtual std::vector<Candidate> build(const std::vector<Candidate>& candidates) = 0;

  // On a sample of the configurations and those in `also`, on some, or on all. The first candidate
  // is the baseline.
  virtual Race race(const std::vector<Candidate>& candidates,
                    const std::vector<std::string>& also) = 0;
  virtual Race race_on(const std::vector<Candidate>& candidates,
                       const std::vector<std::string>& names) = 0;
  virtual Race race_on_all(const std::vector<Candidate>& candidates) = 0;

  // The share of the search's budget that is gone.
  virtual double spent() const = 0;
};

struct SearchResult {
  Candidate winner;  // release, if nothing beats it
  std::vector<RaceResult> attempts;
  Findings findings;
};

// `steps` are those that may be tried, the most promising first.
SearchResult find_fastest(Lab& lab, const std::vector<std::string>& steps);

}  // namespace pgokit::search
