// How often the statistics mislead, on simulated machines where the truth is known.
//
// Each experiment times two variants in paired rounds of random order, looks at the data when
// bench::Trial does, and stops by the same rule. Every scenario prints a line of rates.
// PGOKIT_SIMULATION_SCALE=10 repeats each ten times as often, for more precise figures.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>

#include "stats/average.hpp"
#include "stats/pairing.hpp"
#include "support/text.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::test {
namespace {

using stats::Outcome;

constexpr double min_effect = 0.01;
constexpr double most_false_calls = 0.05;
constexpr double most_added_by_averages = 0.002;
constexpr double most_misses = 0.07;

enum class Noise { plain, drift, bursts, heavy_tails };
constexpr std::array noise_names = {"plain", "drift", "bursts", "heavy_tails"};

// The factor by which each successive run is disturbed.
class Disturbance {
 public:
  Disturbance(Noise noise, std::mt19937_64& random) : noise_(noise), random_(random) {
    jitter_ = std::array{0.005, 0.02, 0.05}[random() % 3];
  }

  double next() {
    const double jitter = std::exp(jitter_ * normal_(random_));
    switch (noise_) {
      case Noise::plain:
        break;
      case Noise::drift:  // a steady slowing, and a random walk
        level_ *= std::exp(0.002 + 0.01 * normal_(random_));
        return jitter * level_;
      case Noise::bursts:  // a sixth of the time, for four runs on average, up to twice as slow
        if (uniform() < (level_ > 1 ? 0.25 : 0.05)) level_ = level_ > 1 ? 1 : 1.2 + 0.8 * uniform();
        return jitter * level_;
      case Noise::heavy_tails:  // Pareto delays, with no finite variance
        return jitter * (1 + 0.03 * (std::pow(uniform(), -1 / 1.5) - 1));
    }
    return jitter;
  }

 private:
  double uniform() { return static_cast<double>((random_() >> 11) + 1) * 0x1p-53; }

  Noise noise_;
  std::mt19937_64& random_;
  std::normal_distribution<double> normal_;
  double jitter_;
  double level_ = 1;
};

struct Scenario {
  Noise noise;
  size_t configurations;
  double speedup;
  int budget;                     // rounds for each configuration
  double share_of_long_runs = 0;  // of the new variant's, which take twenty times as long
  int rounds_before_a_look = 0;
};

stats::Estimate estimate_of(const Measurement& measurement) {
  return stats::log_speedup(measurement.series[0], measurement.series[1], Method::solo_wall);
}

Measurement measure(const Scenario& scenario, std::mt19937_64& random) {
  constexpr int warmup = 1;
  constexpr int fewest_rounds = 4;
  Disturbance disturbance(scenario.noise, random);
  Measurement measurement{.series = {{"old", {}}, {"new", {}}}};
  for (Series& series : measurement.series) series.samples.reserve(scenario.budget);
  int next_look = warmup + std::max(fewest_rounds, scenario.rounds_before_a_look);
  for (int round = warmup; round < warmup + scenario.budget; ++round) {
    if (round >= next_look) {
      next_look = round + 1 + round / 10;
      measurement.stopped_early =
          stats::is_settled(measurement.series[0], measurement.series[1], Method::solo_wall,
                            scenario.configurations, min_effect);
      if (measurement.stopped_early) break;
    }
    const size_t first = random() % 2;
    for (const size_t side : {first, 1 - first}) {
      double time = disturbance.next() / (side == 0 ? 1 : scenario.speedup);
      if (side == 1 && scenario.share_of_long_runs > 0 &&
          std::bernoulli_distribution(scenario.share_of_long_runs)(random))
        time *= 20;
      measurement.series[side].samples.push_back({.round = round, .wall = Seconds(time)});
    }
  }
  return measurement;
}

struct Rate {
  double hits = 0;
  double tries = 0;

  void add(bool hit) {
    hits += hit ? 1 : 0;
    ++tries;
  }
  double value() const { return hits / tries; }
  // What a true rate of `target` stays below in all but one sample of this size in a hundred.
  double allowance(double target) const {
    return target + 2.33 * std::sqrt(target * (1 - target) / tries);
  }
};

struct Rates {
  Rate false_call;        // by any configuration
  Rate false_by_average;  // only by the test of mean times
  Rate false_mean_call;   // by the geometric mean
  Rate miss;              // each configuration's interval leaves out the truth
  Rate any_miss;
  Rate mean_miss;
  Rate found;  // the geometric mean is called faster
  Rate early;
};

void run_experiment(const Scenario& scenario, std::mt19937_64& random, Rates& own, Rates& pooled) {
  const auto count = [&](Rate Rates::* rate, bool hit) {
    (own.*rate).add(hit);
    (pooled.*rate).add(hit);
  };
  const auto is_false = [&](Outcome outcome) {
    return outcome == Outcome::slower || (outcome == Outcome::faster && scenario.speedup == 1);
  };
  std::vector<Measurement> measurements(scenario.configurations);
  std::vector<verdict::ConfigurationResult> results(scenario.configurations);
  std::vector<const verdict::ConfigurationResult*> all;
  bool any_false = false;
  bool any_slower_on_average = false;
  bool any_miss = false;
  for (size_t index = 0; index < scenario.configurations; ++index) {
    const Measurement& measurement = measurements[index] = measure(scenario, random);
    verdict::Comparison comparison{.variant = "new", .log_speedup = estimate_of(measurement)};
    const auto ending = measurement.stopped_early ? stats::Ending::early : stats::Ending::planned;
    comparison.speedup =
        stats::as_ratio(stats::interval(comparison.log_speedup, ending, scenario.configurations));
    any_slower_on_average |= stats::is_slower_on_average(
        stats::average_saving(measurement.series[0], measurement.series[1], Method::solo_wall),
        comparison.log_speedup, ending, scenario.configurations, min_effect);
    const bool missed = comparison.speedup.excludes(scenario.speedup);
    any_false |= is_false(stats::classify(comparison.speedup, min_effect));
    any_miss |= missed;
    count(&Rates::miss, missed);
    count(&Rates::early, measurement.stopped_early);
    results[index] = {&measurement, {}, {comparison}};
    all.push_back(&results[index]);
  }
  const verdict::Overall mean = *verdict::overall_of("new", all, min_effect, 1);
  count(&Rates::false_call, any_false || any_slower_on_average);
  count(&Rates::false_by_average, !any_false && any_slower_on_average);
  count(&Rates::any_miss, any_miss);
  count(&Rates::false_mean_call, is_false(mean.outcome));
  count(&Rates::mean_miss, mean.speedup.excludes(scenario.speedup));
  count(&Rates::found, mean.outcome == Outcome::faster);
}

// Prints the rates, and holds them to their targets, give or take sampling error if `sampled`.
void judge(const Scenario& scenario, const std::string& rounds, const Rates& rates, bool sampled) {
  const std::string title =
      fmt::format("{:<11} configurations {:>2}  effect {:>2.0f}%  rounds {:>3}",
                  noise_names[static_cast<size_t>(scenario.noise)], scenario.configurations,
                  100 * (scenario.speedup - 1), rounds);
  fmt::print(
      "{}  experiments {:>5}  false {:4.1f}% (by averages {:4.2f}%, mean {:4.1f}%)  cover each "
      "{:5.1f}% all {:5.1f}% "
      "mean {:5.1f}%  faster {:5.1f}%  early {:5.1f}%\n",
      title, rates.found.tries, 100 * rates.false_call.value(),
      100 * rates.false_by_average.value(), 100 * rates.false_mean_call.value(),
      100 - 100 * rates.miss.value(), 100 - 100 * rates.any_miss.value(),
      100 - 100 * rates.mean_miss.value(), 100 * rates.found.value(), 100 * rates.early.value());
  const auto limit = [&](const Rate& rate, double target) {
    return sampled ? rate.allowance(target) : target;
  };
  EXPECT_LE(rates.false_call.value(), limit(rates.false_call, most_false_calls)) << title;
  EXPECT_LE(rates.false_mean_call.value(), limit(rates.false_mean_call, most_false_calls)) << title;
  EXPECT_LE(rates.false_by_average.value(), limit(rates.false_by_average, most_added_by_averages))
      << title;
  EXPECT_LE(rates.miss.value(), limit(rates.miss, most_misses)) << title;
  EXPECT_LE(rates.any_miss.value(), limit(rates.any_miss, most_misses)) << title;
  EXPECT_LE(rates.mean_miss.value(), limit(rates.mean_miss, most_misses)) << title;
}

void simulate(Noise noise, size_t configurations) {
  const double scale = parse_number(environment_value("PGOKIT_SIMULATION_SCALE")).value_or(1);
  std::mt19937_64 random(100 * configurations + static_cast<size_t>(noise));
  for (const double speedup : {1.0, 1.02, 1.1}) {
    Rates pooled;
    Scenario scenario{noise, configurations, speedup, 0};
    for (const auto& [budget, experiments] :
         {std::pair{4, 4000}, {7, 3000}, {12, 3000}, {40, 1000}, {250, 300}}) {
      scenario.budget = budget;
      Rates rates;
      for (int done = 0; done < scale * experiments / (configurations > 1 ? 6 : 1); ++done) {
        run_experiment(scenario, random, rates, pooled);
      }
      judge(scenario, std::to_string(budget), rates, true);
      // Intervals that were merely wide would pass every other check.
      if (budget == 250 && speedup > 1) {
        EXPECT_GE(rates.found.value(), speedup > 1.05 ? 0.99 : 0.8);
      }
    }
    judge(scenario, "any", pooled, false);
  }
}

TEST(Simulation, PlainNoiseOnOneConfiguration) { simulate(Noise::plain, 1); }
TEST(Simulation, PlainNoiseOnTwentyConfigurations) { simulate(Noise::plain, 20); }
TEST(Simulation, DriftOnOneConfiguration) { simulate(Noise::drift, 1); }
TEST(Simulation, DriftOnTwentyConfigurations) { simulate(Noise::drift, 20); }
TEST(Simulation, BurstsOnOneConfiguration) { simulate(Noise::bursts, 1); }
TEST(Simulation, BurstsOnTwentyConfigurations) { simulate(Noise::bursts, 20); }
TEST(Simulation, HeavyTailsOnOneConfiguration) { simulate(Noise::heavy_tails, 1); }
TEST(Simulation, HeavyTailsOnTwentyConfigurations) { simulate(Noise::heavy_tails, 20); }

// The whole verdict on a gain of 5%, from rounds so cheap that a hundred run before the first look.
TEST(Simulation, RareLongRunsAreHeldAndNoiseIsNot) {
  std::mt19937_64 random(1);
  for (const Noise noise : {Noise::plain, Noise::drift, Noise::bursts, Noise::heavy_tails}) {
    for (const double share : {0.0, 1.0 / 15}) {
      Rate ships;
      Rate holds;
      for (int done = 0; done < 200; ++done) {
        const pgokit::Run run{.variants = {{.name = "old"}, {.name = "new"}},
                              .measurements = {measure({noise, 1, 1.05, 400, share, 100}, random)},
                              .judges_averages = true};
        const verdict::Verdict verdict = verdict::analyse(run).verdict;
        ships.add(verdict == verdict::Verdict::ship);
        holds.add(verdict == verdict::Verdict::hold);
      }
      fmt::print("{:<11} long runs {:3.1f}%  ship {:5.1f}%  hold {:5.1f}%\n",
                 noise_names[static_cast<size_t>(noise)], 100 * share, 100 * ships.value(),
                 100 * holds.value());
      EXPECT_GE((share > 0 ? holds : ships).value(), 0.95);
      EXPECT_LE((share > 0 ? ships : holds).value(), 0.01);
    }
  }
}

}  // namespace
}  // namespace pgokit::test
