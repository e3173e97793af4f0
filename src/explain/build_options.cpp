#include "explain/build_options.hpp"

#include "support/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pgokit::explain {
namespace {

using Options = std::map<std::string, std::string>;

Options cmake_cache(const std::string& text) {
  Options options;
  for (const std::string_view line : split(text, "\n")) {
    const size_t equals = line.find('=');
    const size_t colon = line.rfind(':', equals);
    if (line.starts_with('#') || line.starts_with("//") || equals == std::string_view::npos ||
        colon == std::string_view::npos) {
      continue;
    }
    const std::string_view type = line.substr(colon + 1, equals - colon - 1);
    const bool is_a_tool = line.starts_with("CMAKE_") && type == "FILEPATH" &&
                           !line.starts_with("CMAKE_TOOLCHAIN_FILE");
    if (type != "INTERNAL" && type != "STATIC" && !is_a_tool)
      options.emplace(line.substr(0, colon), line.substr(equals + 1));
  }
  return options;
}

Options meson_options(const std::string& text) {
  Options options;
  for (const Json& option : Json::parse(text)) {
    const Json& value = option.at("value");
    options[option.at("name")] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return options;
}

}  // namespace

Options build_options(const BuildSettings& settings, const fs::path& folder) {
  if (settings.system == "cmake") return cmake_cache(read_file(folder / "CMakeCache.txt"));
  if (settings.system == "meson")
    return meson_options(read_file(folder / "meson-info/intro-buildoptions.json"));
  return {{"args", join(settings.args, " ")}};
}

}  // namespace pgokit::explain
