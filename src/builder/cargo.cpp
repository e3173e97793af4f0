// Flags reach rustc through RUSTC_WRAPPER, the one way that keeps the user's rustflags wherever
// they are set. Naming a --target sets build scripts and macros apart, so that they get none.
#include <llvm/ADT/StringRef.h>
#include <toml++/toml.h>
#include <unistd.h>

#include "builder/build_systems.hpp"
#include "process/run.hpp"
#include "support/collections.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

constexpr const char* messages_file = "messages.json";

// Those that `option` has, as "OPTION VALUE" or "OPTION=VALUE".
Command values_of(const std::string& option, const Command& args) {
  Command values;
  for (size_t at = 0; at < args.size(); ++at) {
    if (args[at] == option && at + 1 < args.size()) values.push_back(args[at + 1]);
    if (args[at].starts_with(option + "=")) values.push_back(args[at].substr(option.size() + 1));
  }
  return values;
}

// Of a list, the first. Cargo itself reports a mistake in its configuration.
std::string target_in(const std::string& configuration) {
  try {
    const toml::table table = toml::parse(configuration);
    const auto target = table["build"]["target"];
    return (target.is_array() ? target[0] : target).value_or(std::string());
  } catch (const toml::parse_error&) {
    return {};
  }
}

// The value of build.target, from the places where Cargo looks and in its order. Empty if unset.
std::string configured_target(const fs::path& top, const Command& args) {
  std::string target;
  const auto consider = [&](const std::string& configuration) {
    if (target.empty()) target = target_in(configuration);
  };
  Command given = values_of("--config", args);
  std::ranges::reverse(given);
  for (const std::string& value : given) {
    std::error_code no_path;
    consider(fs::is_regular_file(top / value, no_path) ? read_file(top / value) : value);
  }
  if (target.empty()) target = environment_value("CARGO_BUILD_TARGET");

  std::vector<fs::path> folders;
  for (fs::path above = top / "."; above.has_relative_path();) {
    above = above.parent_path();
    folders.push_back(above / ".cargo");
  }
  const std::string home = environment_value("CARGO_HOME");
  folders.emplace_back(home.empty() ? environment_value("HOME") + "/.cargo" : home);
  for (const fs::path& folder : folders) {
    for (const fs::path& file : {folder / "config", folder / "config.toml"}) {
      if (::access(file.c_str(), R_OK) == 0) consider(read_file(file));
    }
  }
  return target;
}

// "tool" is a binary; "bench:parse" and "example:demo" name their kind.
Command selection_of(const std::string& target) {
  const size_t colon = target.find(':');
  if (colon == std::string::npos) return {"--bin", target};
  return {"--" + target.substr(0, colon), target.substr(colon + 1)};
}

// A bench or example is built only if it is asked for.
Command targets_of(const BuildSettings& settings) {
  Command targets = settings.targets;
  if (contains(settings.program, ":") && !has(targets, settings.program))
    targets.push_back(settings.program);
  return targets;
}

std::vector<Json> artifacts_in(const fs::path& folder) {
  std::vector<Json> artifacts;
  const std::string text = read_file(folder / messages_file);
  for (const std::string_view line : split(text, "\n")) {
    Json message = Json::parse(line, nullptr, false);
    if (message.contains("executable")) artifacts.push_back(std::move(message));
  }
  return artifacts;
}

// Cargo writes a lock file into a source that has none. It lives in the build folder between
// builds.
class BorrowedLockFile {
 public:
  BorrowedLockFile(const fs::path& source, const fs::path& build, BuildWatch& watch)
      : kept_(build / "Cargo.lock") {
    const auto manifest = process::ask(
        {"cargo", "locate-project", "--workspace", "--quiet", "--message-format=plain"}, source);
    const fs::path file = fs::path(manifest.value_or("")).replace_filename("Cargo.lock");
    if (!manifest || fs::exists(file)) return;
    lent_ = file;
    watch.treat_as_absent(file);
    if (fs::exists(kept_)) fs::copy_file(kept_, lent_);
  }
  BorrowedLockFile(const BorrowedLockFile&) = delete;
  BorrowedLockFile& operator=(const BorrowedLockFile&) = delete;

  ~BorrowedLockFile() {
    std::error_code never_written;
    if (fs::copy_file(lent_, kept_, fs::copy_options::overwrite_existing, never_written))
      fs::remove(lent_, never_written);
  }

 private:
  fs::path kept_;
  fs::path lent_;
};

class CargoBuilder final : public Builder {
 public:
  using Builder::Builder;

  void configure(BuildWatch&) const override {}
  void compile(BuildWatch& watch) const override;
  fs::path program() const override;
  fs::path shipped_folder() const override;

 private:
  std::string target() const;
  std::string profile() const;
  Environment environment() const;
};

std::string CargoBuilder::target() const {
  const Command named = values_of("--target", context().settings.args);
  const std::string target =
      named.empty() ? configured_target(top_folder(), context().settings.args) : named.front();
  return target.empty() || target == "host-tuple" ? context().host : target;
}

// A target may be a file that describes one.
fs::path CargoBuilder::shipped_folder() const {
  const fs::path name = target();
  return context().folder / (name.extension() == ".json" ? name.stem() : name);
}

std::string CargoBuilder::profile() const {
  const Command& args = context().settings.args;
  if (const Command named = values_of("--profile", args); !named.empty()) return named.back();
  const auto is_bench = [](const std::string& name) { return name.starts_with("bench:"); };
  const bool has_bench = std::ranges::any_of(targets_of(context().settings), is_bench);
  return has_bench && !has(args, "--release") && !has(args, "-r") ? "bench" : "release";
}

// The toolchain sets LTO for the release profile, which another may override or not inherit.
Environment CargoBuilder::environment() const {
  const std::string own =
      "CARGO_PROFILE_" + replace_all(llvm::StringRef(profile()).upper(), "-", "_");
  Environment env;
  for (const auto& [name, value] : context().env)
    env[replace_all(name, "CARGO_PROFILE_RELEASE", own)] = value;
  return env;
}

void CargoBuilder::compile(BuildWatch& watch) const {
  const BuildSettings& settings = context().settings;
  const Command targets = targets_of(settings);
  Command command = {"cargo",
                     "build",
                     "--target-dir",
                     context().folder,
                     "--jobs",
                     std::to_string(context().jobs),
                     "--message-format=json-render-diagnostics"};
  const auto sets_profile = [](const std::string& word) {
    return word.starts_with("--profile") || word == "--release" || word == "-r";
  };
  if (std::ranges::none_of(settings.args, sets_profile))
    command.push_back("--profile=" + profile());
  if (values_of("--target", settings.args).empty()) append(command, {"--target", target()});
  for (const std::string& name : targets) append(command, selection_of(name));
  append(command, settings.args);

  const BorrowedLockFile lock(top_folder(), context().folder, watch);
  watch.require({.command = command,
                 .directory = top_folder(),
                 .env = environment(),
                 .output = context().folder / messages_file,
                 .errors = context().log},
                "building the variant " + context().variant);
}

fs::path CargoBuilder::program() const {
  const Command selection = selection_of(context().settings.program);
  const std::string kind = selection.front().substr(2);
  const std::string& name = selection.back();
  for (const Json& artifact : artifacts_in(context().folder)) {
    const Json& built = artifact["target"];
    if (artifact["executable"].is_string()) {
      const bool is_unit_test = kind == "bin" && artifact["profile"]["test"] == true;
      if (built["name"] == name && built["kind"][0] == kind && !is_unit_test)
        return artifact["executable"].get<std::string>();
      continue;
    }
    // A shared library goes by its file's name.
    for (const Json& each : artifact["filenames"]) {
      fs::path file = each.get<std::string>();
      if (file.filename() == name && is_inside(file, shipped_folder())) return file;
    }
  }
  return shipped_folder() / "release" / name;
}

// Nothing if Cargo cannot read the manifests, which a build then explains.
Json cargo_packages(const fs::path& top) {
  const std::string answer =
      process::ask({"cargo", "metadata", "--no-deps", "--quiet", "--format-version=1"}, top)
          .value_or("");
  for (const std::string_view line : split(answer, "\n")) {
    if (line.starts_with('{')) return Json::parse(line).at("packages");
  }
  return Json::array();
}

std::vector<DeclaredProgram> programs_of(const Json& package, const Project& project) {
  const auto selects_packages = [](const std::string& word) {
    return word.starts_with("-p") || word.starts_with("--package") || word == "--workspace";
  };
  const fs::path folder = package.at("manifest_path").get<fs::path>().parent_path();
  if (!is_inside(folder, project.source)) return {};
  const bool is_member = folder != project.source;
  const Json default_run = package.value("default_run", Json());
  std::vector<DeclaredProgram> programs;
  for (const Json& target : package.at("targets")) {
    const std::string kind = target.at("kind").at(0);
    const std::string name = target.at("name");
    const fs::path main = target.at("src_path").get<fs::path>();
    // Other benches need a nightly compiler, or time themselves in ways that we cannot read.
    const bool is_criterion =
        kind == "bench" && fs::exists(main) && contains(read_file(main), "criterion");
    if (target.at("crate_types").at(0) != "bin" ||
        (kind != "bin" && kind != "example" && !is_criterion))
      continue;

    DeclaredProgram program{
        .name = kind == "bin" ? name : join({kind, name}, ":"),
        .own_name = name,
        .is_benchmark = is_criterion,
        .needs_target = is_member && std::ranges::none_of(project.build.args, selects_packages)};
    if (!default_run.is_null()) program.is_default = default_run == name;
    if (program.needs_target) program.args = {"--workspace"};
    for (const std::string& feature : target.value("required-features", Command())) {
      const std::string owner = package.at("name");
      program.args.push_back("--features=" + (is_member && !contains(feature, "/")
                                                  ? join({owner, feature}, "/")
                                                  : feature));
    }
    programs.push_back(program);
  }
  return programs;
}

class Cargo final : public BuildSystem {
 public:
  std::string name() const override { return "cargo"; }
  std::string title() const override { return "Cargo"; }
  std::vector<std::string> build_files() const override { return {"Cargo.toml"}; }

  Values tools(const Project&) const override { return {{"cargo", "cargo"}}; }
  bool uses_rustc() const override { return true; }
  // Its builds share a lock file in the source.
  bool builds_one_at_a_time() const override { return true; }

  std::unique_ptr<Builder> builder(BuildContext context) const override {
    return std::make_unique<CargoBuilder>(std::move(context));
  }

  std::optional<std::vector<DeclaredProgram>> declared_programs(
      const Project& project) const override {
    std::vector<DeclaredProgram> programs;
    for (const Json& package : cargo_packages(project.source))
      append(programs, programs_of(package, project));
    return programs;
  }

  std::string library_name(const fs::path& file) const override {
    return file.parent_path().filename() == "deps" ? "" : file.filename();
  }
};

}  // namespace

const BuildSystem& cargo_system() {
  static const Cargo system;
  return system;
}

}  // namespace pgokit::builder
