#include "process/access_log.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <sstream>
#include <system_error>

#include "support/digest.hpp"

namespace pgokit::process {

void PathUse::add(const Access& access) {
  if (access.kind == Access::Kind::list) {
    if (!listing) listing = access.state;
    return;
  }
  if (!before) before = access.state;
  looked |= access.kind == Access::Kind::look && !replaced;
  read |= access.kind == Access::Kind::read && !replaced;
  replaced |= access.kind == Access::Kind::replace;
  written |= access.kind == Access::Kind::replace || access.kind == Access::Kind::write;
}

std::map<std::string, PathUse> uses_of(const std::vector<Access>& accesses,
                                       const std::vector<fs::path>& own_folders) {
  std::map<std::string, PathUse> uses;
  for (const Access& access : accesses) {
    const auto holds_it = [&](const fs::path& folder) { return is_inside(access.name, folder); };
    if (access.kind <= Access::Kind::replace && std::ranges::none_of(own_folders, holds_it))
      uses[access.name].add(access);
  }
  return uses;
}

std::string stamp_of(const fs::path& path) {
  struct stat status = {};
  if (::stat(path.c_str(), &status) != 0) return {};
  if (S_ISDIR(status.st_mode)) return "folder";
  if (S_ISCHR(status.st_mode)) return "device";
  if (!S_ISREG(status.st_mode)) return std::string(channel_stamp);
  return fmt::format("file {} {} {} {}.{} {}.{}", status.st_dev, status.st_ino, status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

uintmax_t size_in_stamp(const std::string& file_stamp) {
  std::string skipped;
  uintmax_t size = 0;
  std::istringstream(file_stamp) >> skipped >> skipped >> skipped >> size;
  return size;
}

std::string listing_of(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code unreadable;
  for (fs::directory_iterator entry(folder, unreadable); entry != fs::directory_iterator();
       entry.increment(unreadable)) {
    names.insert(entry->path().filename());
  }
  Digest digest;
  for (const std::string& name : names) digest.add("name", name);
  return digest.hex();
}

void write_access(const Descriptor& log, const Access& access) {
  write_all(log, static_cast<char>(access.kind) + access.name + '\0' + access.state + '\0',
            "the log of accesses");
}

std::vector<Access> AccessLog::read() const {
  std::istringstream bytes(file_.read());
  std::vector<Access> accesses;
  for (char kind = 0; bytes.get(kind);) {
    Access& access = accesses.emplace_back(Access{static_cast<Access::Kind>(kind)});
    std::getline(std::getline(bytes, access.name, '\0'), access.state, '\0');
  }
  return accesses;
}

}  // namespace pgokit::process
