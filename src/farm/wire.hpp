// Values as bytes, between pgo and its own tasks. Both ends are the same program, so a struct is
// just its fields in order, and a field that is added to one can never be left behind.
#pragma once

#include <boost/pfr/core.hpp>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

namespace pgokit::farm {
namespace wire {

template <typename Value, template <typename...> typename Template>
inline constexpr bool is_a = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <typename Value>
inline constexpr bool is_scalar =
    std::is_arithmetic_v<Value> || std::is_enum_v<Value> || is_a<Value, std::chrono::duration>;

class Writer {
 public:
  template <typename Value>
  void put(const Value& value) {
    if constexpr (is_scalar<Value>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_same_v<Value, fs::path>) {
      put(value.native());
    } else if constexpr (std::is_same_v<Value, std::string>) {
      put(value.size());
      bytes_ += value;
    } else if constexpr (is_a<Value, std::optional>) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (is_a<Value, std::shared_ptr>) {
      const auto [entry, is_new] = shared_.try_emplace(value.get(), shared_.size());
      put(entry->second);
      if (is_new) put(*value);
    } else if constexpr (is_a<Value, std::pair>) {
      put(value.first);
      put(value.second);
    } else if constexpr (std::ranges::range<Value>) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else {
      boost::pfr::for_each_field(value, [this](const auto& field) { this->put(field); });
    }
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  std::map<const void*, size_t> shared_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <typename Value>
  Value get() {
    Value value{};
    if constexpr (is_scalar<Value>) {
      std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    } else if constexpr (std::is_same_v<Value, fs::path> || std::is_same_v<Value, std::string>) {
      value = take(get<size_t>());
    } else if constexpr (is_a<Value, std::optional>) {
      if (get<bool>()) value = get<typename Value::value_type>();
    } else if constexpr (is_a<Value, std::shared_ptr>) {
      using Target = std::remove_const_t<typename Value::element_type>;
      std::shared_ptr<void>& target = shared_[get<size_t>()];
      if (!target) target = std::make_shared<Target>(get<Target>());
      value = std::static_pointer_cast<Target>(target);
    } else if constexpr (is_a<Value, std::pair>) {
      value.first = get<typename Value::first_type>();
      value.second = get<typename Value::second_type>();
    } else if constexpr (is_a<Value, std::map>) {
      using Entry = std::pair<typename Value::key_type, typename Value::mapped_type>;
      for (auto left = get<size_t>(); left > 0; --left) value.insert(get<Entry>());
    } else if constexpr (std::ranges::range<Value>) {
      for (auto left = get<size_t>(); left > 0; --left)
        value.insert(value.end(), get<typename Value::value_type>());
    } else {
      boost::pfr::for_each_field(
          value, [this]<typename Field>(Field& field) { field = this->get<Field>(); });
    }
    return value;
  }

 private:
  std::string_view take(size_t count) {
    if (count > rest_.size()) {
      throw Failure(ErrorCode::damaged_task, "a file of a Slurm task is cut short",
                    "Run `pgo clean`, then the command again.");
    }
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view rest_;
  std::map<size_t, std::shared_ptr<void>> shared_;
};

}  // namespace wire

template <typename Value>
std::string encode(const Value& value) {
  wire::Writer writer;
  writer.put(value);
  return writer.bytes();
}

template <typename Value>
Value decode(std::string_view bytes) {
  return wire::Reader(bytes).get<Value>();
}

}  // namespace pgokit::farm
