#include "builder/build_systems.hpp"
#include "builder/ninja_builder.hpp"
#include "support/collections.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

class MesonBuilder final : public NinjaBuilder {
 public:
  using NinjaBuilder::NinjaBuilder;

  void configure(BuildWatch& watch) const override {
    const auto& args = context().settings.args;
    Command command = {"meson", "setup", context().folder, top_folder()};
    // Meson refuses a build type that is given twice.
    if (!contains(join(args, " "), "buildtype")) command.emplace_back("--buildtype=release");
    append(command, args);
    run(watch, "configuring", command, context().project.root);
  }

  // Meson takes longer to start than a build with nothing to do may take in all.
  void compile(BuildWatch& watch) const override {
    const auto outputs = ninja_targets();
    Command command = outputs ? Command{"ninja"} : Command{"meson", "compile"};
    append(command, {"-j", std::to_string(context().jobs)});
    append(command, outputs.value_or(context().settings.targets));
    run(watch, "building", command, context().folder);
    remove_dead_outputs();
  }

 private:
  // Ninja's names for the targets, if each is a plain NAME or NAME:TYPE that fits just one.
  std::optional<Command> ninja_targets() const {
    const Json known = Json::parse(read_file(context().folder / "meson-info/intro-targets.json"));
    Command outputs;
    for (const std::string& wanted : context().settings.targets) {
      int matches = 0;
      for (const Json& target : known) {
        const std::string name = target.at("name");
        const std::string type = replace_all(target.at("type").get<std::string>(), " ", "_");
        if (wanted != name && wanted != join({name, type}, ":")) continue;
        if (++matches > 1 || type == "run" || type == "alias") return std::nullopt;
        for (const Json& file : target.at("filename"))
          outputs.push_back(file.get<fs::path>().lexically_relative(context().folder));
      }
      if (matches == 0) return std::nullopt;
    }
    return outputs;
  }
};

class Meson final : public BuildSystem {
 public:
  std::string name() const override { return "meson"; }
  std::string title() const override { return "Meson"; }
  std::vector<std::string> build_files() const override { return {"meson.build"}; }

  Values tools(const Project&) const override {
    return {{"meson", "meson"}, {"ninja", "ninja-build"}};
  }

  std::unique_ptr<Builder> builder(BuildContext context) const override {
    return std::make_unique<MesonBuilder>(std::move(context));
  }

  BuildOptions options_in_force(const BuildSettings&, const fs::path& folder) const override {
    BuildOptions options;
    for (const Json& option :
         Json::parse(read_file(folder / "meson-info/intro-buildoptions.json"))) {
      const Json& value = option.at("value");
      options[option.at("name")] = value.is_string() ? value.get<std::string>() : value.dump();
    }
    return options;
  }

  Values options_that_are_off(const BuildSettings& settings,
                              const fs::path& folder) const override {
    return definitions_that_flip(options_in_force(settings, folder),
                                 {{"false", "true"}, {"disabled", "enabled"}});
  }

  bool has_target_for_each_program() const override { return true; }
  std::string private_folder() const override { return "meson-private"; }
};

}  // namespace

const BuildSystem& meson_system() {
  static const Meson system;
  return system;
}

}  // namespace pgokit::builder
