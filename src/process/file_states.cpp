#include "process/file_states.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <chrono>

#include "process/access_log.hpp"
#include "process/interrupt.hpp"
#include "support/digest.hpp"

namespace pgokit::process {
namespace {

using Aspect = Input::Aspect;

std::chrono::nanoseconds changed_at(const struct stat& status) {
  return std::chrono::seconds(status.st_ctim.tv_sec) +
         std::chrono::nanoseconds(status.st_ctim.tv_nsec);
}

// A file that changes twice within one tick of its file system's clock keeps its stamp.
bool has_settled(const struct stat& status) {
  using namespace std::chrono_literals;
  return std::chrono::system_clock::now().time_since_epoch() - changed_at(status) >
         (status.st_ctim.tv_nsec == 0 ? 2000ms : 20ms);
}

// What is there, where it links to, and a file's permissions.
std::string outline_of(const fs::path& path, const std::string& stamp, struct stat& status) {
  std::error_code no_link;
  std::string outline = presence_of(stamp) + fs::read_symlink(path, no_link).string();
  if (is_file_stamp(stamp) && ::stat(path.c_str(), &status) == 0)
    outline += fmt::format(" {:o} ", status.st_mode);
  return outline;
}

std::string digest_unless_interrupted(const fs::path& file) {
  constexpr size_t block = size_t{16} << 20;
  const MappedFile mapped(file);
  Digest digest;
  for (size_t start = 0; start < mapped.bytes().size(); start += block) {
    throw_if_interrupted();
    digest.add("block", mapped.bytes().substr(start, block));
  }
  return digest.hex();
}

}  // namespace

std::string presence_of(const std::string& stamp) { return is_file_stamp(stamp) ? "file" : stamp; }

Input status_at(const fs::path& path) {
  struct stat status = {};
  const std::string outline = outline_of(path, stamp_of(path), status);
  if (!S_ISREG(status.st_mode)) return {path, Aspect::status, outline};
  return {path, Aspect::status,
          fmt::format("{}{} {}.{}", outline, status.st_size, status.st_mtim.tv_sec,
                      status.st_mtim.tv_nsec)};
}

int64_t time_of_change(const fs::path& path) {
  struct stat status = {};
  return ::stat(path.c_str(), &status) == 0 ? changed_at(status).count() : INT64_MAX;
}

std::string FileStates::digest_once(const fs::path& file, const std::string& stamp) {
  std::unique_lock all(mutex_);
  Version& version = versions_[stamp];
  all.unlock();
  const std::lock_guard one(version.reading);
  if (version.digest.empty()) version.digest = digest_unless_interrupted(file);
  return version.digest;
}

Input FileStates::input_at(const fs::path& path) {
  const std::string stamp = stamp_of(path);
  struct stat status = {};
  Input input{.path = path, .state = outline_of(path, stamp, status)};
  if (!S_ISREG(status.st_mode) || ::access(path.c_str(), R_OK) != 0) return input;
  if (!has_settled(status)) {
    input.state += digest_unless_interrupted(path);
    return input;
  }
  input.state += digest_once(path, stamp);
  if (std::error_code gone; !fs::is_symlink(path, gone)) input.stamp = stamp;
  return input;
}

bool FileStates::still_holds(const Input& input) {
  if (input.aspect == Aspect::listing) return listing_of(input.path) == input.state;
  if (input.aspect == Aspect::status) return status_at(input.path).state == input.state;
  const std::string stamp = stamp_of(input.path);
  if (input.aspect == Aspect::presence) return presence_of(stamp) == input.state;
  return (!stamp.empty() && stamp == input.stamp) || input_at(input.path).state == input.state;
}

}  // namespace pgokit::process
