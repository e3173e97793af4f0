// nlohmann/json, taught the standard types that pgokit's values hold.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "support/seconds.hpp"

// Absent keys keep their defaults, so a stored format can gain keys without a new version.
#define PGOKIT_JSON NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

template <>
struct nlohmann::adl_serializer<pgokit::Seconds> {
  static void to_json(json& output, pgokit::Seconds time) { output = time.count(); }
  static void from_json(const json& input, pgokit::Seconds& time) {
    time = pgokit::Seconds(input.get<double>());
  }
};

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& output, const std::optional<Value>& value) {
    output = value ? json(*value) : json();
  }
  static void from_json(const json& input, std::optional<Value>& value) {
    value = input.is_null() ? std::nullopt : std::optional(input.get<Value>());
  }
};

namespace pgokit {

using Json = nlohmann::json;

inline std::string json_text(const Json& value, int indent = 2) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace pgokit
