#include "store/profile_store.hpp"

#include <fmt/core.h>

#include "model/json.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace pgokit::store {
namespace {

constexpr int manifest_format = 1;

}  // namespace

std::optional<Manifest> ProfileStore::find_manifest() const {
  const fs::path file = folder_ / "manifest.json";
  if (!fs::exists(file)) return std::nullopt;
  const auto refuse = [&](const std::string& reason) {
    return Failure("bad-manifest", file.string() + " is not a pgokit manifest: " + reason,
                   "Restore it from version control, or remove it and run pgo-train. If it is "
                   "another tool's, set 'profiles' to another folder.");
  };
  try {
    const Json json = Json::parse(read_file(file));
    if (json.at("format").get<int>() > manifest_format) {
      throw Failure("newer-format", file.string() + " was written by a newer pgokit",
                    "Upgrade pgokit.");
    }
    auto manifest = json.get<Manifest>();
    const fs::path profile = manifest.profile.file;
    if (!profile.string().starts_with("pgo-") || profile != profile.filename()) {
      throw refuse("it names no profile in its own folder");
    }
    return manifest;
  } catch (const Json::exception& error) {
    throw refuse(error.what());
  }
}

Manifest ProfileStore::load() const {
  const auto manifest = find_manifest();
  if (!manifest) {
    throw Failure("no-profile", "no profile is stored in " + folder_.string(),
                  "Run pgo-train first, or `pgo run` for the whole loop.");
  }
  const fs::path file = path_of(*manifest);
  if (!fs::exists(file) || digest_of_path(file) != manifest->profile.digest) {
    throw Failure(
        "damaged-profile",
        fmt::format("{} is {}", file.string(),
                    fs::exists(file) ? "not the profile that the manifest describes" : "missing"),
        "Restore it from version control, or run pgo-train.");
  }
  return *manifest;
}

void ProfileStore::name(const fs::path& file, StoredProfile& profile) {
  profile.digest = digest_of_path(file);
  profile.file = "pgo-" + profile.digest + file.extension().string();
}

void ProfileStore::save(Manifest manifest, const fs::path& file) const {
  const auto earlier = find_manifest();
  manifest.format = manifest_format;
  fs::create_directories(folder_);
  // GCC's profile is a folder. Nothing names it until the manifest does, so it need not appear at
  // once.
  const bool is_folder = fs::is_directory(file);
  if (is_folder) fs::create_directories(path_of(manifest));
  for (const fs::path& part : files_below(file)) {
    write_atomically(is_folder ? path_of(manifest) / part.filename() : path_of(manifest),
                     MappedFile(part).bytes());
  }
  write_atomically(folder_ / "manifest.json", json_text(manifest));
  if (earlier && earlier->profile.file != manifest.profile.file) fs::remove_all(path_of(*earlier));
}

}  // namespace pgokit::store
