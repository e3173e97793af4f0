// The rules that match a cell are an intersection of bit sets, one for each axis. Completing a cell
// is backtracking with Prosser's conflict-directed backjumping: a dead end goes straight back to an
// axis that caused it, so rules on unrelated axes do not multiply the work.
#include "config/exclusions.hpp"

#include <fmt/core.h>

#include <bit>
#include <string_view>
#include <unordered_map>

#include "support/collections.hpp"
#include "support/error.hpp"

namespace pgokit::config {
namespace {

constexpr size_t word_bits = 64;

uint64_t bit_of(size_t rule) { return uint64_t{1} << rule % word_bits; }

}  // namespace

Exclusions::Exclusions(const Axes& axes, const std::vector<Axes>& rules)
    : axes_of_rule_(rules.size()), all_((rules.size() + word_bits - 1) / word_bits) {
  for (size_t rule = 0; rule < rules.size(); ++rule) all_[rule / word_bits] |= bit_of(rule);
  for (size_t index = 0; index < axes.size() && !rules.empty(); ++index) {
    const auto& [name, values] = axes[index];
    std::unordered_map<std::string_view, size_t> positions;
    for (const std::string& value : values) positions.emplace(value, positions.size());

    RuledAxis axis{index, all_, std::vector<RuleSet>(values.size())};
    for (size_t rule = 0; rule < rules.size(); ++rule) {
      const Axis* named = find_by(rules[rule], &Axis::name, name);
      if (named == nullptr) continue;
      axes_of_rule_[rule].set(index);
      axis.ignoring[rule / word_bits] &= ~bit_of(rule);
      for (const std::string& value : named->values) {
        RuleSet& naming = axis.naming[positions.at(value)];
        naming.resize(all_.size());
        naming[rule / word_bits] |= bit_of(rule);
      }
    }
    if (axis.ignoring != all_) ruled_.push_back(std::move(axis));
  }
}

std::optional<Exclusions::AxisSet> Exclusions::blame(const Cell& cell) {
  for (size_t word = 0; word < all_.size(); ++word) {
    uint64_t matching = all_[word];
    for (const RuledAxis& axis : ruled_) {
      const size_t value = cell[axis.index];
      const bool is_named = value != unset && !axis.naming[value].empty();
      matching &= axis.ignoring[word] | (is_named ? axis.naming[value][word] : 0);
      ++steps_;
      if (matching == 0) break;
    }
    if (matching != 0) return axes_of_rule_[word * word_bits + std::countr_zero(matching)];
  }
  return std::nullopt;
}

std::optional<Exclusions::AxisSet> Exclusions::fill(Cell& cell, size_t next) {
  if (steps_ > limit::steps_around_rules) {
    throw UsageError(ErrorCode::bad_config,
                     fmt::format("finding cells that 'exclude' allows takes more than the limit of "
                                 "{} steps",
                                 limit::steps_around_rules),
                     "Split the workload, so that each part needs fewer rules.");
  }
  if (const auto blamed = blame(cell)) return blamed;
  while (next < ruled_.size() && cell[ruled_[next].index] != unset) ++next;
  if (next == ruled_.size()) return std::nullopt;

  const RuledAxis& axis = ruled_[next];
  AxisSet causes;
  for (size_t value = 0; value < axis.naming.size(); ++value) {
    cell[axis.index] = value;
    const auto blamed = fill(cell, next + 1);
    if (!blamed) return std::nullopt;
    cell[axis.index] = unset;
    if (!blamed->test(axis.index)) return blamed;
    causes |= *blamed;
  }
  return causes.reset(axis.index);
}

std::optional<Cell> Exclusions::complete(Cell cell) {
  if (fill(cell, 0)) return std::nullopt;
  return cell;
}

}  // namespace pgokit::config
