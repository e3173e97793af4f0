#include "store/profile_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>

#include <unistd.h>
#include "model/json.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/json_file.hpp"
#include "support/text.hpp"

namespace pgokit::store {
namespace {

constexpr int manifest_format = 1;

// While profiles are being replaced, this names the old and the new. Others are not ours to remove.
constexpr const char* unfinished_list = ".pgo-saving";

bool is_profile_name(std::string_view name) {
  return name.starts_with("pgo-") && !contains(name, "/");
}

std::set<std::string> files_of(const Manifest& manifest) {
  std::set<std::string> files;
  for (const auto& [name, variant] : manifest.variants)
    files.insert({variant.profile, variant.bolt_profile});
  files.insert(manifest.profile.file);
  files.erase("");
  return files;
}

// GCC's and BOLT's profiles have text, whose digest git would change with its line ends.
void keep_git_from_converting(const fs::path& folder, const std::set<std::string>& names) {
  const fs::path file = folder / ".gitattributes";
  const auto is_binary = [](const std::string& name) { return name.ends_with(".profdata"); };
  if (!std::ranges::all_of(names, is_binary) && !fs::exists(file))
    write_atomically(file, "pgo-* -text\npgo-*/** -text\n");
}

Manifest read_manifest(const fs::path& file) {
  const auto refuse = [&](const std::string& reason) {
    return Failure(ErrorCode::bad_manifest, file.string() + " is not a pgokit manifest: " + reason,
                   "Restore it from version control, or remove it and run pgo-train. If it is "
                   "another tool's, set 'profiles' to another folder.");
  };
  try {
    const Json json = read_json(file);
    if (json.at("format").get<int>() > manifest_format) {
      throw Failure(ErrorCode::newer_format, file.string() + " was written by a newer pgokit",
                    "Upgrade pgokit.");
    }
    auto manifest = json.get<Manifest>();
    if (!std::ranges::all_of(files_of(manifest), is_profile_name) ||
        (!manifest.has_training() && !json.contains("verdicts")))
      throw refuse("it names no profile in its own folder");
    return manifest;
  } catch (const Json::exception& error) {
    throw refuse(reason_of(error));
  }
}

}  // namespace

std::optional<Manifest> ProfileStore::find_manifest() const {
  const fs::path file = folder_ / "manifest.json";
  return fs::exists(file) ? std::optional(read_manifest(file)) : std::nullopt;
}

fs::path ProfileStore::intact(const std::string& name) const {
  if (name.empty()) {
    throw Failure(ErrorCode::no_profile, "no profile is stored in " + folder_.string(),
                  "Run pgo-train first, or `pgo run` for the whole loop.");
  }
  fs::path file = folder_ / name;
  if (fs::exists(file) && name_for(file) == name) return file;
  throw Failure(
      ErrorCode::damaged_profile,
      fmt::format("{} is {}", file.string(),
                  fs::exists(file) ? "not the profile that the manifest describes" : "missing"),
      "Restore it from version control, or run pgo-train.");
}

void ProfileStore::require_writable() const {
  fs::path existing = folder_;
  for (std::error_code unreadable; !fs::exists(existing, unreadable);)
    existing = existing.parent_path();
  if (fs::is_directory(existing) && ::access(existing.c_str(), W_OK) == 0) return;
  throw Failure(ErrorCode::file_error,
                "cannot write to " + folder_.string() + ", which keeps the profiles and verdicts",
                "Make it a folder that you may write to, or set 'profiles' to one.");
}

std::string ProfileStore::name_for(const fs::path& file) {
  return "pgo-" + digest_of_path(file) + file.extension().string();
}

void ProfileStore::finish_saving() const {
  const fs::path list = folder_ / unfinished_list;
  if (!fs::exists(list)) return;
  const std::set<std::string> needed = files_of(find_manifest().value_or(Manifest()));
  const std::string names = read_file(list);
  for (const std::string_view name : split(names, "\n")) {
    if (is_profile_name(name) && !needed.contains(std::string(name))) remove_tree(folder_ / name);
  }
  fs::remove(list);
}

void ProfileStore::add(const fs::path& profile) const {
  const std::string name = profile.filename();
  if (fs::exists(folder_ / name) && name_for(folder_ / name) == name) return;
  if (!fs::exists(profile)) return;  // a verdict is stored even beside a damaged profile
  remove_tree(folder_ / name);
  // GCC's profile is a folder. Nothing names it until the manifest does, so it need not appear at
  // once.
  for (const fs::path& part : files_below(profile)) {
    const fs::path stored = folder_ / part.lexically_relative(profile.parent_path());
    fs::create_directories(stored.parent_path());
    write_atomically(stored, MappedFile(part).bytes());
  }
}

void ProfileStore::save(Manifest manifest, const fs::path& from) const {
  const auto earlier = find_manifest();
  finish_saving();
  manifest.format = manifest_format;
  const std::set<std::string> names = files_of(manifest);
  std::set<std::string> involved = earlier ? files_of(*earlier) : std::set<std::string>();
  fs::create_directories(folder_);
  if (involved != names) {
    involved.insert(names.begin(), names.end());
    write_atomically(folder_ / unfinished_list, join({involved.begin(), involved.end()}, "\n"));
  }
  try {
    for (const std::string& name : names) add(from / name);
    keep_git_from_converting(folder_, names);
    remove_drafts(folder_);
    const fs::path file = folder_ / "manifest.json";
    const std::string text = json_text(manifest);
    if (!fs::exists(file) || read_file(file) != text) write_atomically(file, text);
  } catch (...) {
    finish_saving();
    throw;
  }
  finish_saving();
}

}  // namespace pgokit::store
