#include "support/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "support/error.hpp"

namespace pgokit {
namespace {

constexpr const char* draft_mark = ".pgo-draft-";

[[noreturn]] void fail(const std::string& action, const fs::path& file) {
  const std::string reason = std::strerror(errno);
  throw Failure(ErrorCode::file_error, "cannot " + action + " " + file.string() + ": " + reason,
                "Check the path, its permissions and the free space.");
}

}  // namespace

Descriptor open_file(const fs::path& file, int flags) {
  Descriptor descriptor(::open(file.c_str(), flags | O_CLOEXEC, 0666));
  if (!descriptor) fail("open", file);
  return descriptor;
}

std::string read_file(const fs::path& file) { return read_all(open_file(file, O_RDONLY), file); }

bool read_more(const Descriptor& input, std::string& bytes, const fs::path& name) {
  std::array<char, 65536> buffer;
  const ssize_t count = ::read(input.get(), buffer.data(), buffer.size());
  if (count < 0) fail("read", name);
  bytes.append(buffer.data(), count);
  return count > 0;
}

std::string read_all(const Descriptor& input, const fs::path& name) {
  std::string bytes;
  while (read_more(input, bytes, name)) {
  }
  return bytes;
}

void write_all(const Descriptor& output, std::string_view bytes, const fs::path& name) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(output.get(), bytes.data(), bytes.size());
    if (count < 0) fail("write", name);
    bytes.remove_prefix(count);
  }
}

void write_file(const fs::path& file, std::string_view bytes) {
  write_all(open_file(file, O_WRONLY | O_CREAT | O_TRUNC), bytes, file);
}

void write_atomically(const fs::path& file, std::string_view bytes) {
  const fs::path draft = file.string() + draft_mark + std::to_string(::gettid());
  try {
    const Descriptor output = open_file(draft, O_WRONLY | O_CREAT | O_TRUNC);
    write_all(output, bytes, file);
    if (::fsync(output.get()) != 0) fail("write", file);
    fs::rename(draft, file);
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

void remove_drafts(const fs::path& folder) {
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (entry.path().extension().native().starts_with(draft_mark)) fs::remove(entry);
  }
}

std::string tail_of(const fs::path& file, int lines) {
  if (!fs::is_regular_file(file)) return {};
  constexpr size_t most_bytes = 4096;
  const MappedFile mapped(file);
  std::string_view text = mapped.bytes();
  text.remove_prefix(text.size() - std::min(text.size(), most_bytes));
  while (text.ends_with('\n')) text.remove_suffix(1);
  size_t start = text.size();
  while (start > 0 && (text[start - 1] != '\n' || --lines > 0)) --start;
  return std::string(text.substr(start));
}

bool is_disk_full(const fs::path& path) {
  struct statvfs disk = {};
  if (::statvfs(path.c_str(), &disk) != 0 || disk.f_blocks == 0) return false;
  if (disk.f_files > 0 && disk.f_favail == 0) return true;
  constexpr uintmax_t mebibyte = 1 << 20;
  // Root may use the reserve, but for the last part of it.
  return disk.f_bavail * disk.f_frsize < mebibyte &&
         (::geteuid() != 0 || disk.f_bfree * disk.f_frsize < 32 * mebibyte);
}

bool is_elf(std::string_view bytes) { return bytes.starts_with("\177ELF"); }

bool is_elf_file(const fs::path& file) {
  return fs::is_regular_file(file) && is_elf(MappedFile(file).bytes());
}

DiskUse disk_use_of(const fs::path& path) {
  DiskUse use;
  struct stat status = {};
  if (::lstat(path.c_str(), &status) != 0) return use;
  if (S_ISREG(status.st_mode)) return {static_cast<uintmax_t>(status.st_size), 1};
  if (!S_ISDIR(status.st_mode)) return use;
  std::error_code gone;
  for (fs::directory_iterator entry(path, gone); entry != fs::directory_iterator();
       entry.increment(gone)) {
    const DiskUse part = disk_use_of(entry->path());
    use.bytes += part.bytes;
    use.files += part.files;
  }
  return use;
}

void remove_tree(const fs::path& path) {
  std::error_code refused;
  fs::remove_all(path, refused);
  if (!refused) return;
  if (fs::is_directory(fs::symlink_status(path))) {
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, refused);
    for (const auto& entry : fs::directory_iterator(path)) remove_tree(entry);
  }
  fs::remove(path);
}

void make_empty_directory(const fs::path& directory) {
  remove_tree(directory);
  fs::create_directories(directory);
}

std::vector<fs::path> files_below(const fs::path& path) {
  if (fs::is_regular_file(path)) return {path};
  if (!fs::is_directory(path)) return {};
  std::vector<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
    std::error_code broken_link;
    if (entry.is_regular_file(broken_link)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

bool is_inside(const fs::path& path, const fs::path& directory) {
  const fs::path relative = path.lexically_normal().lexically_relative(directory);
  return !relative.empty() && *relative.begin() != "..";
}

fs::path installed_file(std::string_view name) {
  static const fs::path prefix = fs::canonical("/proc/self/exe").parent_path().parent_path();
  fs::path file = prefix / "libexec/pgokit" / name;
  if (!fs::exists(file)) {
    throw Failure(ErrorCode::broken_install, file.string() + " is missing",
                  "Install pgokit with `cmake --install`; its programs need libexec/ beside bin/.");
  }
  return file;
}

MappedFile::MappedFile(const fs::path& file) {
  const Descriptor input = open_file(file, O_RDONLY);
  size_ = fs::file_size(file);
  if (size_ == 0) return;
  data_ = ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, input.get(), 0);
  if (data_ == MAP_FAILED) fail("read", file);
}

MappedFile::~MappedFile() {
  if (data_ != nullptr) ::munmap(data_, size_);
}

}  // namespace pgokit
