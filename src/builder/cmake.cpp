#include "builder/build_systems.hpp"
#include "builder/ninja_builder.hpp"
#include "process/run.hpp"
#include "support/collections.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// Whether the arguments choose between Ninja and Make.
bool names_generator(const BuildSettings& build) {
  return std::ranges::any_of(build.args,
                             [](const std::string& word) { return word.starts_with("-G"); });
}

BuildOptions options_in_cache(const std::string& text) {
  BuildOptions options;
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

// The cache and environment variables of the preset that `args` name, if any. With -N, CMake
// resolves what the preset inherits, prints each as NAME="VALUE", and stops.
BuildOptions preset_variables(const fs::path& top, const Command& args) {
  const auto word = std::ranges::find_if(
      args, [](const std::string& each) { return each.starts_with("--preset"); });
  if (word == args.end()) return {};
  Command query = {"cmake", "-N", "-S", top, *word};
  if (*word == "--preset" && word + 1 != args.end()) query.push_back(word[1]);
  const std::string answer = process::ask(query).value_or("");
  BuildOptions variables;
  for (const std::string_view line : split(answer, "\n")) {
    const size_t equals = line.find("=\"");
    if (!line.starts_with("  ") || equals == std::string_view::npos || !line.ends_with('"'))
      continue;
    variables.emplace(line.substr(2, line.find_first_of(":=") - 2),
                      line.substr(equals + 2, line.size() - equals - 3));
  }
  return variables;
}

// `language` is "C" or "CXX". A list is a compiler with its options.
std::string compiler_in(const BuildOptions& preset, const std::string& language) {
  for (const std::string& name :
       {"CMAKE_" + language + "_COMPILER", language == "C" ? "CC" : language}) {
    if (preset.contains(name)) return replace_all(preset.at(name), ";", " ");
  }
  return {};
}

class CMakeBuilder final : public NinjaBuilder {
 public:
  using NinjaBuilder::NinjaBuilder;

  void configure(BuildWatch& watch) const override {
    Command command = {"cmake", "-S", top_folder(), "-B", context().folder};
    const BuildOptions preset = preset_variables(top_folder(), context().settings.args);
    if (!preset.contains("CMAKE_BUILD_TYPE")) command.emplace_back("-DCMAKE_BUILD_TYPE=Release");
    // A preset may name a compiler by its path, or change PATH, so the wrappers are named by
    // theirs.
    for (const auto& [variable, language] : Values{{"CC", "C"}, {"CXX", "CXX"}}) {
      if (preset.empty() || !context().env.contains(variable)) continue;
      command.push_back("-DCMAKE_" + language +
                        "_COMPILER=" + wrapper_named(context().env.at(variable)).string());
    }
    if (!names_generator(context().settings)) command.emplace_back("-GNinja");
    append(command, context().settings.args);
    run(watch, "configuring", command, context().project.root);
  }

  void compile(BuildWatch& watch) const override {
    Command command = {"cmake",
                       "--build",
                       context().folder,
                       "--config",
                       "Release",
                       "--parallel",
                       std::to_string(context().jobs)};
    for (const std::string& target : context().settings.targets)
      append(command, {"--target", target});
    run(watch, "building", command, context().project.root);
    remove_dead_outputs();
  }
};

class CMake final : public BuildSystem {
 public:
  std::string name() const override { return "cmake"; }
  std::string title() const override { return "CMake"; }
  std::vector<std::string> build_files() const override { return {"CMakeLists.txt"}; }

  bool chooses_compiler(const std::string& argument) const override {
    const std::string setting = argument.substr(0, argument.find_first_of("=:"));
    return setting == "-DCMAKE_C_COMPILER" || setting == "-DCMAKE_CXX_COMPILER";
  }

  std::pair<std::string, std::string> chosen_compilers(const fs::path& top,
                                                       const Command& args) const override {
    const BuildOptions preset = preset_variables(top, args);
    return {compiler_in(preset, "C"), compiler_in(preset, "CXX")};
  }

  std::vector<std::string> unusable_in_paths() const override {
    return {"\"", ";", "\\", "|", "${", "$("};
  }

  Values tools(const Project& project) const override {
    if (contains(join(project.build.args, " "), "Unix Makefiles"))
      return {{"cmake", "cmake"}, {"make", "make"}};
    return {{"cmake", "cmake"}, {"ninja", "ninja-build"}};
  }

  std::unique_ptr<Builder> builder(BuildContext context) const override {
    return std::make_unique<CMakeBuilder>(std::move(context));
  }

  // Make puts up with build files that name an output twice, or not at all.
  std::optional<Retry> retry_after(const Failure& failure,
                                   const BuildSettings& settings) const override {
    if (names_generator(settings) || !contains(failure.what(), "ninja: error:"))
      return std::nullopt;
    return Retry{"Ninja refuses this project, so trying Make", {"-GUnix Makefiles"}};
  }

  BuildOptions options_in_force(const BuildSettings&, const fs::path& folder) const override {
    return options_in_cache(read_file(folder / "CMakeCache.txt"));
  }

  Values options_that_are_off(const BuildSettings& settings,
                              const fs::path& folder) const override {
    return definitions_that_flip(options_in_force(settings, folder),
                                 {{"OFF", "ON"}, {"FALSE", "ON"}, {"NO", "ON"}, {"false", "true"}});
  }

  bool has_target_for_each_program() const override { return true; }
  std::string private_folder() const override { return "CMakeFiles"; }
};

}  // namespace

const BuildSystem& cmake_system() {
  static const CMake system;
  return system;
}

}  // namespace pgokit::builder
