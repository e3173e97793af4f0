#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace pgokit {

// Calls work(item, worker) for each item below `count`. After the first exception no further item
// starts; it is rethrown once those under way have ended.
template <typename Work>
void for_each_in_parallel(size_t count, size_t workers, const Work& work) {
  std::atomic<size_t> next = 0;
  std::once_flag first_failure;
  std::exception_ptr failure;
  const auto take_items = [&](size_t worker) {
    try {
      for (size_t item = next++; item < count; item = next++) work(item, worker);
    } catch (...) {
      next = count;
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> threads;
    for (size_t worker = 1; worker < std::min(count, workers); ++worker) {
      threads.emplace_back(take_items, worker);
    }
    take_items(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pgokit
