#include "git/repository.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "model/project.hpp"
#include "process/run.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::git {
namespace {

// Inside a git hook, these variables would lead every command to the user's own index.
Command git_command(const fs::path& folder, const Command& arguments) {
  Command command = {"env"};
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"})
    append(command, {"-u", name});
  append(command, {"git", "--no-optional-locks", "-C", folder, "-c", "core.hooksPath=/dev/null",
                   "-c", "core.warnAmbiguousRefs=false"});
  append(command, arguments);
  return command;
}

std::optional<std::string> commit_in(const fs::path& repository, const std::string& revision) {
  return process::ask(git_command(repository, {"rev-parse", "--verify", "--quiet",
                                               "--end-of-options", revision + "^{commit}"}));
}

std::optional<std::string> top_of(const fs::path& folder) {
  return process::ask(git_command(folder, {"rev-parse", "--show-toplevel"}));
}

// Each submodule's path and commit.
Values submodules_of(const fs::path& checkout) {
  constexpr std::string_view mode = "160000 commit ";
  Values submodules;
  if (!fs::exists(checkout / ".gitmodules")) return submodules;
  const std::string tree =
      process::ask(git_command(checkout, {"ls-tree", "-rz", "HEAD"})).value_or("");
  for (const std::string_view entry : split(tree, std::string_view("\0", 1))) {
    if (!entry.starts_with(mode)) continue;
    const size_t tab = entry.find('\t');
    submodules.emplace_back(entry.substr(tab + 1), entry.substr(mode.size(), tab - mode.size()));
  }
  return submodules;
}

// Where the user's repository keeps a submodule: in its work tree, or if it is no longer there,
// among its modules. `repository` may itself be one of those.
std::optional<fs::path> home_of_submodule(const fs::path& repository, const std::string& path) {
  if (fs::exists(repository / path / ".git")) return repository / path;
  const auto kept =
      process::ask(git_command(repository, {"rev-parse", "--git-path", "modules/" + path}));
  if (kept && fs::exists(repository / *kept / "HEAD")) return repository / *kept;
  return std::nullopt;
}

}  // namespace

bool is_in_repository(const fs::path& folder) { return top_of(folder).has_value(); }

std::string describe(const fs::path& folder) {
  const auto commit =
      process::ask(git_command(folder, {"describe", "--always", "--abbrev=12", "--exclude=*"}));
  if (!commit) return {};
  return *commit + (process::ask(git_command(folder, {"diff", "--quiet", "HEAD"})) ? "" : "-dirty");
}

std::string short_name(const std::string& commit) { return commit.substr(0, 12); }

Repository::Repository(fs::path source, fs::path checkouts)
    : source_(std::move(source)),
      checkouts_(std::move(checkouts)),
      top_(top_of(source_).value_or("")) {
  if (top_.empty()) {
    throw UsageError(
        ErrorCode::no_repository,
        "a revision needs git, but " + source_.string() + " is in no repository that git can read",
        "Install git, and point 'source' at a clone.");
  }
}

std::optional<std::string> Repository::find(const std::string& revision) const {
  return commit_in(top_, revision);
}

std::string Repository::resolve(const std::string& revision) const {
  if (const auto commit = find(revision)) return *commit;
  throw UsageError(ErrorCode::unknown_revision,
                   fmt::format("there is no revision '{}' in {}", revision, top_.string()),
                   "Check its name. A shallow clone may need `git fetch --unshallow --tags`.");
}

fs::path Repository::checkout_of(const std::string& commit) const {
  return checkouts_ / short_name(commit);
}

void Repository::check_out(const fs::path& repository, const std::string& commit,
                           const fs::path& folder, Progress& progress) const {
  const fs::path log = checkouts_ / "git.log";
  const auto run = [&](const fs::path& where, const Command& arguments) {
    process::require({.command = git_command(where, arguments), .output = log},
                     ErrorCode::checkout_failed, "checking out " + short_name(commit));
  };
  run(top_, {"clone", "--quiet", "--shared", "--no-checkout", "--", repository, folder});
  // A shallow repository lends no objects, and its clone has only its own branches and tags.
  run(folder, {"fetch", "--quiet", "--update-shallow", "--no-recurse-submodules", "--no-auto-gc",
               "--", repository, commit});
  run(folder, {"checkout", "--quiet", "--no-recurse-submodules", "--detach", commit});
  for (const auto& [path, wanted] : submodules_of(folder)) {
    const auto home = home_of_submodule(repository, path);
    if (!home) {
      progress.note("The submodule " + path + " is not initialised, so it stays empty.");
    } else if (commit_in(*home, wanted)) {
      check_out(*home, wanted, folder / path, progress);
    } else {
      throw Failure(ErrorCode::checkout_failed,
                    fmt::format("{} needs the commit {} of the submodule {}, which is not here",
                                short_name(commit), short_name(wanted), path),
                    "Run: " + shell_line({"git", "-C", *home, "fetch", "origin", wanted}));
    }
  }
}

fs::path Repository::source_at(const std::string& commit, Progress& progress) const {
  const fs::path folder = checkout_of(commit);
  if (!fs::exists(folder)) {
    // Under another name until it is whole. Other threads, or `pgo plan`, may be here too.
    const fs::path draft = fmt::format("{}.{}", folder.string(), ::gettid());
    make_empty_directory(draft);
    std::error_code lost_the_race;
    try {
      check_out(top_, commit, draft, progress);
    } catch (...) {
      fs::remove_all(draft);
      throw;
    }
    fs::rename(draft, folder, lost_the_race);
    fs::remove_all(draft);
  }
  const fs::path within = source_.lexically_relative(top_);
  fs::path source = within == "." ? folder : folder / within;
  if (!fs::is_directory(source)) {
    throw Failure(
        ErrorCode::checkout_failed,
        fmt::format("the commit {} has no folder {}", short_name(commit), within.string()),
        "Choose a revision in which the project's source is committed there.");
  }
  return source;
}

void Repository::remove_checkout(const std::string& commit) const {
  fs::remove_all(checkout_of(commit));
}

std::vector<std::string> Repository::commits_between(const std::string& first,
                                                     const std::string& last) const {
  const std::string list = process::ask(git_command(top_, {"rev-list", "--first-parent",
                                                           "--reverse", last, "^" + first, "--"}))
                               .value_or("");
  return map_to_vector(split(list, "\n"), [](auto commit) { return std::string(commit); });
}

std::optional<std::string> Repository::fork_of(const std::string& merge) const {
  const std::vector<std::string> branch = commits_between(merge + "^1", merge + "^2");
  return branch.empty() ? std::nullopt : find(branch.front() + "^1");
}

std::string Repository::subject_of(const std::string& commit) const {
  return process::ask(
             git_command(top_, {"log", "-1", "--no-show-signature", "--format=%s", commit, "--"}))
      .value_or("");
}

}  // namespace pgokit::git
