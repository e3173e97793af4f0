#include "support/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <random>

namespace pgokit {

std::optional<fs::path> Cache::find(const std::string& kind, const std::string& key) const {
  fs::path entry = folder_ / kind / key;
  if (::utimensat(AT_FDCWD, entry.c_str(), nullptr, 0) != 0) return std::nullopt;
  return entry;
}

fs::path Cache::draft() const {
  fs::create_directories(folder_ / "drafts");
  return draft_name();
}

fs::path Cache::draft_name() const {
  std::random_device random;
  return folder_ / "drafts" / fmt::format("{:08x}{:08x}", random(), random());
}

fs::path Cache::keep(const fs::path& draft, const std::string& kind, const std::string& key) const {
  fs::path entry = folder_ / kind / key;
  fs::create_directories(entry.parent_path());
  std::error_code absent;
  if (fs::is_directory(entry)) fs::rename(entry, this->draft(), absent);
  fs::rename(draft, entry);
  return entry;
}

fs::path Cache::keep_unless_kept(const fs::path& draft, const std::string& kind,
                                 const std::string& key) const {
  fs::path entry = folder_ / kind / key;
  fs::create_directories(entry.parent_path());
  std::error_code error;
  fs::rename(draft, entry, error);
  if (error && !fs::exists(entry)) throw fs::filesystem_error("cannot rename", draft, entry, error);
  return entry;
}

fs::path Cache::keep_bytes(std::string_view bytes, const std::string& kind,
                           const std::string& key) const {
  const fs::path file = draft();
  write_file(file, bytes);
  return keep(file, kind, key);
}

void Cache::trim(uintmax_t most_bytes) const {
  if (!fs::exists(folder_)) return;
  fs::remove_all(folder_ / "drafts");
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const auto& kind : fs::directory_iterator(folder_)) {
    for (const auto& entry : fs::directory_iterator(kind))
      entries.emplace_back(entry.last_write_time(), entry.path());
  }
  std::ranges::sort(entries, std::greater());
  uintmax_t bytes = 0;
  for (const auto& [used, entry] : entries) {
    for (const fs::path& file : files_below(entry)) bytes += fs::file_size(file);
    // In one move, so that no part of a folder is left to pass for the whole.
    if (bytes > most_bytes) fs::rename(entry, draft());
  }
  fs::remove_all(folder_ / "drafts");
}

}  // namespace pgokit
