#include "explain/setting_changes.hpp"

#include <array>
#include <set>

#include "explain/flags.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::explain {
namespace {

constexpr std::array option_lists = {&Recipe::args, &Recipe::flags, &Recipe::link_flags};

template <typename Predicate>
Command options_where(const Command& words, const Predicate& is_wanted_key) {
  Command chosen;
  for (const Command& option : group_options(words)) {
    if (is_wanted_key(key_of(option))) append(chosen, option);
  }
  return chosen;
}

}  // namespace

SettingChanges::SettingChanges(Recipe good, Recipe bad)
    : good_(std::move(good)), bad_(std::move(bad)) {
  if (good_.revision != bad_.revision)
    changes_.push_back({Kind::revision, good_.revision + ".." + bad_.revision});
  if (good_.cc != bad_.cc || good_.cxx != bad_.cxx) {
    changes_.push_back({Kind::compiler, !bad_.cc.empty()    ? "cc=" + bad_.cc
                                        : !bad_.cxx.empty() ? "cxx=" + bad_.cxx
                                                            : "the project's compiler"});
  }
  if (good_.compile_edits != bad_.compile_edits || good_.link_edits != bad_.link_edits)
    changes_.push_back({Kind::edits, "the `compile` and `link` tables"});
  if (good_.layout_seed != bad_.layout_seed)
    changes_.push_back({Kind::layout, "layout_seed=" + std::to_string(bad_.layout_seed)});
  for (const Words list : option_lists) add_options(list);
}

void SettingChanges::add_options(Words list) {
  Command words = bad_.*list;
  append(words, good_.*list);
  std::set<std::string> seen;
  for (const Command& option : group_options(words)) {
    const std::string key = key_of(option);
    const auto is_this = [&](const std::string& other) { return other == key; };
    const Command before = options_where(good_.*list, is_this);
    const Command after = options_where(bad_.*list, is_this);
    if (before == after || !seen.insert(key).second) continue;
    changes_.push_back({Kind::option,
                        after.empty() ? "without " + join(before, " ") : join(after, " "), list,
                        key});
  }
}

std::vector<std::string> SettingChanges::names() const {
  return map_to_vector(changes_, &Change::name);
}

Recipe SettingChanges::applied(const Selection& selection) const {
  Recipe mixed = good_;
  for (const size_t index : selection) {
    if (changes_[index].kind == Kind::revision) mixed.revision = bad_.revision;
    if (changes_[index].kind == Kind::layout) mixed.layout_seed = bad_.layout_seed;
    if (changes_[index].kind == Kind::edits) {
      mixed.compile_edits = bad_.compile_edits;
      mixed.link_edits = bad_.link_edits;
    }
    if (changes_[index].kind == Kind::compiler) {
      mixed.cc = bad_.cc;
      mixed.cxx = bad_.cxx;
    }
  }
  for (const Words list : option_lists) {
    std::set<std::string> unchanged;
    for (size_t index = 0; index < changes_.size(); ++index) {
      if (changes_[index].list == list && !has(selection, index))
        unchanged.insert(changes_[index].key);
    }
    mixed.*list =
        options_where(good_.*list, [&](const std::string& key) { return unchanged.contains(key); });
    append(mixed.*list, options_where(bad_.*list, [&](const std::string& key) {
             return !unchanged.contains(key);
           }));
  }
  return mixed;
}

}  // namespace pgokit::explain
