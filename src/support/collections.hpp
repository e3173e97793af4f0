#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

namespace pgokit {

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

template <typename Items, typename Value>
bool has(const Items& items, const Value& value) {
  return std::find(std::begin(items), std::end(items), value) != std::end(items);
}

// The first item whose `member` equals `value`, or null.
template <typename Items, typename Member, typename Value>
auto find_by(Items& items, Member member, const Value& value) -> decltype(&*items.begin()) {
  const auto found = std::ranges::find(items, value, member);
  return found == items.end() ? nullptr : &*found;
}

template <typename Items, typename Function>
auto map_to_vector(const Items& items, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

}  // namespace pgokit
