#include "builder/cargo.hpp"

#include <unistd.h>

#include "process/run.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

constexpr const char* messages_file = "messages.json";

// Empty if the arguments name none.
std::string target_in(const Command& args) {
  for (size_t at = 0; at < args.size(); ++at) {
    if (args[at] == "--target" && at + 1 < args.size()) return args[at + 1];
    if (args[at].starts_with("--target=")) return args[at].substr(args[at].find('=') + 1);
  }
  return {};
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

// Cargo also takes settings from the environment, its home, and every folder above the project.
void add_outside_settings(Digest& digest, fs::path folder) {
  for (const auto& [name, value] : whole_environment()) {
    for (const char* prefix : {"CARGO_PROFILE_", "CARGO_BUILD_", "CARGO_TARGET_", "CARGO_INCR"}) {
      if (name.starts_with(prefix)) digest.add(name, value);
    }
  }

  const std::string home = environment_value("CARGO_HOME");
  std::vector<fs::path> files;
  const auto add_config = [&](const fs::path& place) {
    files.insert(files.end(), {place / "config.toml", place / "config"});
  };
  add_config(home.empty() ? environment_value("HOME") + "/.cargo" : home);
  while (folder.has_relative_path()) {
    folder = folder.parent_path();
    add_config(folder / ".cargo");
    files.push_back(folder / "Cargo.toml");
  }
  for (const fs::path& file : files) {
    if (::access(file.c_str(), R_OK) == 0) digest.add(file.string(), digest_of_path(file));
  }
}

// Cargo writes a lock file into a source that has none. It lives in the build folder between
// builds.
class BorrowedLockFile {
 public:
  BorrowedLockFile(const fs::path& source, const fs::path& build) : kept_(build / "Cargo.lock") {
    const auto manifest = process::ask(
        {"cargo", "locate-project", "--workspace", "--quiet", "--message-format=plain"}, source);
    const fs::path file = fs::path(manifest.value_or("")).replace_filename("Cargo.lock");
    if (!manifest || fs::exists(file)) return;
    lent_ = file;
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

}  // namespace

std::string CargoBuilder::target() const {
  const std::string named = target_in(context().settings.args);
  return named.empty() ? context().host : named;
}

void CargoBuilder::compile() const {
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
  if (std::ranges::none_of(settings.args, sets_profile)) {
    const auto is_bench = [](const std::string& name) { return name.starts_with("bench:"); };
    command.emplace_back(std::ranges::any_of(targets, is_bench) ? "--profile=bench" : "--release");
  }
  if (target_in(settings.args).empty()) append(command, {"--target", context().host});
  for (const std::string& name : targets) append(command, selection_of(name));
  append(command, settings.args);

  const BorrowedLockFile lock(top_folder(), context().folder);
  process::require({.command = command,
                    .directory = top_folder(),
                    .env = context().env,
                    .output = context().folder / messages_file,
                    .errors = context().log},
                   ErrorCode::build_failed, "building the variant " + context().variant);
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

// These decide symbol names, and Cargo keeps the objects of every set that it has seen.
std::string CargoBuilder::settings_state() const {
  Digest digest;
  add_outside_settings(digest, context().project.source);
  for (fs::recursive_directory_iterator walk(context().project.source), end; walk != end; ++walk) {
    const fs::path name = walk->path().filename();
    if (name == "target" || name == ".pgo" || name == ".git") walk.disable_recursion_pending();
    if (name == "Cargo.toml" || name == "Cargo.lock" || name == ".cargo") {
      digest.add(walk->path().string(), digest_of_path(walk->path()));
    }
  }
  return digest.hex();
}

}  // namespace pgokit::builder
