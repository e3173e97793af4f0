#include "builder/cargo.hpp"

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
  const std::string named = target_in(site().settings.args);
  return named.empty() ? site().host : named;
}

void CargoBuilder::compile() const {
  const BuildSettings& settings = site().settings;
  Command command = {"cargo",
                     "build",
                     "--target-dir",
                     site().folder,
                     "--jobs",
                     std::to_string(site().jobs),
                     "--message-format=json-render-diagnostics"};
  const auto sets_profile = [](const std::string& word) {
    return word.starts_with("--profile") || word == "--release";
  };
  if (std::ranges::none_of(settings.args, sets_profile)) {
    const auto is_bench = [](const std::string& name) { return name.starts_with("bench:"); };
    command.emplace_back(std::ranges::any_of(settings.targets, is_bench) ? "--profile=bench"
                                                                         : "--release");
  }
  if (target_in(settings.args).empty()) append(command, {"--target", site().host});
  for (const std::string& name : settings.targets) append(command, selection_of(name));
  append(command, settings.args);

  const BorrowedLockFile lock(top_folder(), site().folder);
  process::require({.command = command,
                    .directory = top_folder(),
                    .env = site().env,
                    .output = site().folder / messages_file,
                    .errors = site().log},
                   "build-failed", "building the variant " + site().folder.filename().string());
}

std::vector<Json> cargo_executables(const fs::path& folder) {
  std::vector<Json> executables;
  const std::string text = read_file(folder / messages_file);
  for (const std::string_view line : split(text, "\n")) {
    Json message = Json::parse(line, nullptr, false);
    if (message.contains("executable") && message["executable"].is_string())
      executables.push_back(std::move(message));
  }
  return executables;
}

fs::path CargoBuilder::program() const {
  const std::string name = selection_of(site().settings.program).back();
  for (const Json& artifact : cargo_executables(site().folder)) {
    if (artifact["target"]["name"] == name) return artifact["executable"].get<std::string>();
  }
  return shipped_folder() / "release" / name;  // a shared library, by its file's name
}

// These decide symbol names, and Cargo keeps the objects of every set that it has seen.
std::string CargoBuilder::settings_state() const {
  Digest digest;
  for (fs::recursive_directory_iterator walk(site().project.source), end; walk != end; ++walk) {
    const fs::path name = walk->path().filename();
    if (name == "target" || name == ".pgo" || name == ".git") walk.disable_recursion_pending();
    if (name == "Cargo.toml" || name == "Cargo.lock" || name == ".cargo") {
      digest.add(walk->path().string(), digest_of_path(walk->path()));
    }
  }
  return digest.hex();
}

}  // namespace pgokit::builder
