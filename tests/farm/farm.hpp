// A project whose counts show any run that is lost or doubled.
#pragma once

#include "loop/loop.hpp"
#include "toolchain/toolchain.hpp"

namespace pgokit::test {

// Each configuration has a digit of its own in the number of calls.
inline const std::string digits_workload = R"([train]
normalize = false
[[workload]]
name = "job"
command = ["./job.sh", "{program}", "{n}"]
matrix = { n = [1, 10, 100, 1000, 10000] }
overlap = true
)";
inline constexpr uint64_t all_digits = 11111;

class Farm : public Loop {
 protected:
  void write_digits(const std::string& rest = {},
                    const std::string& job = R"(exec "$1" add "$2")") const {
    write_tiny(digits_workload + rest);
    write_script("job.sh", job);
  }

  // Every counter of every stored profile, and what the manifest says of each configuration.
  Json stored_counts() const {
    const Json stored = manifest();
    Json counts = {{"configurations", stored.at("configurations")},
                   {"chosen", stored.at("chosen")},
                   {"counting", stored.at("profile").at("counting")}};
    for (const auto& variant : stored.at("variants").items()) {
      const std::string file = variant.value().at("profile");
      for (const auto& function : toolchain::read_profile(root / "profiles" / file).functions)
        counts[variant.key()][function.name].push_back(function.counts);
    }
    return counts;
  }
};

}  // namespace pgokit::test
