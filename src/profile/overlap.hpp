// How alike two profiles are: the sum, over counters, of the smaller of their two shares. It is 1
// for profiles that differ only in length, and 0 for those that share no code.
#pragma once

#include <vector>

#include "profile/profile.hpp"

namespace pgokit::profile {

// The shares of a profile's heaviest counters: small enough to keep for hundreds of profiles.
class Sketch {
 public:
  Sketch() = default;
  explicit Sketch(const Profile& profile);

  double overlap(const Sketch& other) const;

  // For storing it.
  Sketch(std::vector<uint32_t> counters, std::vector<float> shares)
      : counters_(std::move(counters)), shares_(std::move(shares)) {}
  const std::vector<uint32_t>& counters() const { return counters_; }
  const std::vector<float>& shares() const { return shares_; }

 private:
  std::vector<uint32_t> counters_;  // hashed and sorted
  std::vector<float> shares_;
};

// A small set of indices such that every sketch overlaps one of them by at least `threshold`.
std::vector<size_t> representatives(const std::vector<Sketch>& sketches, double threshold);

}  // namespace pgokit::profile
