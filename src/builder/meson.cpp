#include "builder/meson.hpp"

#include "support/collections.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pgokit::builder {

void MesonBuilder::configure() const {
  const auto& args = context().settings.args;
  Command command = {"meson", "setup", context().folder, top_folder()};
  // Meson refuses a build type that is given twice.
  if (!contains(join(args, " "), "buildtype")) command.emplace_back("--buildtype=release");
  append(command, args);
  run("configuring", command, context().project.root);
}

std::optional<Command> MesonBuilder::ninja_targets() const {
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

// Meson takes longer to start than a build with nothing to do may take in all.
void MesonBuilder::compile() const {
  const auto outputs = ninja_targets();
  Command command = outputs ? Command{"ninja"} : Command{"meson", "compile"};
  append(command, {"-j", std::to_string(context().jobs)});
  append(command, outputs.value_or(context().settings.targets));
  run("building", command, context().folder);
  remove_dead_ninja_outputs();
}

}  // namespace pgokit::builder
