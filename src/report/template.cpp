#include "report/template.hpp"

#include <fmt/core.h>

#include <kainjow/mustache.hpp>
#include <map>

#include "report/plain_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace pgokit::report {
namespace {

namespace mustache = kainjow::mustache;

// Numbers are coordinates, or whole.
mustache::data data_of(const Json& value) {
  if (value.is_string()) return value.get_ref<const std::string&>();
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_float()) return fmt::format("{:.1f}", value.get<double>());
  if (value.is_number()) return value.dump();
  if (value.is_array()) {
    mustache::list items;
    items.reserve(value.size());
    for (const Json& item : value) items.push_back(data_of(item));
    return items;
  }
  if (!value.is_object()) return false;
  mustache::data members;
  for (const auto& [name, member] : value.get_ref<const Json::object_t&>())
    members[name] = data_of(member);
  return members;
}

}  // namespace

std::string fill(const std::string& file, const Json& values) {
  static std::map<std::string, mustache::mustache> parsed;
  if (!parsed.contains(file)) {
    parsed.emplace(file, read_file(installed_file("templates/" + file)))
        .first->second.set_custom_escape(escape_markup);
  }
  mustache::mustache& form = parsed.at(file);
  std::string text = form.render(data_of(values));
  if (!form.is_valid())
    throw Failure(ErrorCode::broken_install, file + ": " + form.error_message(),
                  "Install pgokit again.");
  return text;
}

}  // namespace pgokit::report
