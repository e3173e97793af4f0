// What pgo and its own tasks send each other, as MessagePack. Both ends are the same program, so a
// struct is just the list of its fields, and a field that is added to one is never left behind.
#pragma once

#include <boost/pfr/core.hpp>

#include "model/project.hpp"
#include "support/json.hpp"

namespace pgokit::farm {

template <typename Value, typename = void>
struct Serializer : nlohmann::adl_serializer<Value> {};

// A type of its own, so that it never picks up the stored spellings, which leave fields out.
using Message = nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t,
                                     double, std::allocator, Serializer>;

template <typename Value>
struct ByField {
  static void to_json(Message& message, const Value& value) {
    boost::pfr::for_each_field(value, [&](const auto& field) { message.emplace_back(field); });
  }
  static void from_json(const Message& message, Value& value) {
    boost::pfr::for_each_field(value, [&]<typename Field>(Field& field, size_t index) {
      field = message.at(index).template get<Field>();
    });
  }
};

template <typename Value>
  requires std::is_class_v<Value> && std::is_aggregate_v<Value>
struct Serializer<Value> : ByField<Value> {};

template <typename Value>
struct Serializer<std::optional<Value>> {
  static void to_json(Message& message, const std::optional<Value>& value) {
    if (value) message = *value;
  }
  static void from_json(const Message& message, std::optional<Value>& value) {
    value = message.is_null() ? std::nullopt : std::optional(message.get<Value>());
  }
};

template <>
struct Serializer<Seconds> {
  static void to_json(Message& message, Seconds time) { message = time.count(); }
  static void from_json(const Message& message, Seconds& time) {
    time = Seconds(message.get<double>());
  }
};

template <typename Value>
  requires std::is_enum_v<Value>
struct Serializer<Value> {
  static void to_json(Message& message, Value value) { message = static_cast<int>(value); }
  static void from_json(const Message& message, Value& value) { value = Value(message.get<int>()); }
};

// Without its workloads and variants, which no task needs.
template <>
struct Serializer<Project> {
  static void to_json(Message& message, Project project);
  static void from_json(const Message& message, Project& project);
};

// With each workload once, however many configurations share it.
template <>
struct Serializer<std::vector<Configuration>> {
  static void to_json(Message& message, const std::vector<Configuration>& configurations);
  static void from_json(const Message& message, std::vector<Configuration>& configurations);
};

std::string encode(const Message& message);
// Throws if the bytes are cut short.
Message message_in(std::string_view bytes);

template <typename Value>
Value decode(std::string_view bytes) {
  return message_in(bytes).get<Value>();
}

}  // namespace pgokit::farm
