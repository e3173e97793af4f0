#include "process/watcher.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "support/text.hpp"

namespace pgokit::process {
namespace {

using Kind = Access::Kind;
using Form = WatchedCall::Form;

// Each costs some microseconds. Past this, a run is better made every time than watched.
constexpr size_t most_calls = 300'000;
constexpr const char* unavailable = "this system does not let pgo watch processes";

template <typename Value>
Value value_in(const std::string& bytes) {
  Value value{};
  std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  return value;
}

// Empty if it cannot be told, when the call will fail too.
fs::path absolute_path(pid_t tracee, int folder, const std::string& name) {
  for (const std::string_view own : {"/proc/self/", "/proc/thread-self/"}) {
    if (name.starts_with(own)) return fmt::format("/proc/{}/{}", tracee, name.substr(own.size()));
  }
  if (name.starts_with("/dev/fd/")) return fmt::format("/proc/{}/{}", tracee, name.substr(5));
  if (name.starts_with('/')) return name;
  std::error_code closed;
  const fs::path start =
      fs::read_symlink(folder == AT_FDCWD ? fmt::format("/proc/{}/cwd", tracee)
                                          : fmt::format("/proc/{}/fd/{}", tracee, folder),
                       closed);
  if (!start.is_absolute()) return {};
  return name.empty() ? start : start / name;
}

// What is there describes the machine or the process, or is a file that was opened by its own name.
bool is_of_kernel(const std::string& path) {
  return path == "/proc" || path.starts_with("/proc/") || path.starts_with("/sys/") ||
         path.starts_with("/dev/std");
}

// The caller learns whether the path was there, and may go on to use what it found.
std::vector<Kind> kinds_of_creation(const fs::path& path) {
  struct stat status = {};
  if (::lstat(path.c_str(), &status) == 0) return {Kind::look};
  return {Kind::look, Kind::replace};
}

std::vector<Kind> kinds_of_move(const fs::path& target, uint64_t flags) {
  if ((flags & RENAME_NOREPLACE) != 0) return kinds_of_creation(target);
  if ((flags & RENAME_EXCHANGE) != 0) return {Kind::read, Kind::replace};
  return {Kind::replace};
}

std::vector<Kind> kinds_of_open(const fs::path& path, uint64_t flags) {
  if ((flags & (O_PATH | O_DIRECTORY)) != 0) return {Kind::look};
  if ((flags & O_CREAT) != 0 && (flags & O_EXCL) != 0) return kinds_of_creation(path);
  if ((flags & O_TRUNC) != 0) return {Kind::replace};
  if ((flags & O_ACCMODE) == O_RDWR) return {Kind::read, Kind::write};
  return {(flags & O_ACCMODE) == O_WRONLY ? Kind::write : Kind::read};
}

bool gains_privileges(const fs::path& program) {
  struct stat status = {};
  if (::stat(program.c_str(), &status) != 0) return errno == EACCES;
  return ((status.st_mode & S_ISUID) != 0 && status.st_uid != ::geteuid()) ||
         ((status.st_mode & S_ISGID) != 0 && status.st_gid != ::getegid()) ||
         (::geteuid() != 0 && ::getxattr(program.c_str(), "security.capability", nullptr, 0) > 0);
}

}  // namespace

pid_t Watcher::fork(Watched watched) {
  has_limit_ = watched != Watched::without_limit;
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return -1;
  const Descriptor told(ends[0]);
  Descriptor tell(ends[1]);
  const pid_t child = ::fork();
  char is_traced = 1;
  if (child == 0) {
    tell = Descriptor();
    if (::read(told.get(), &is_traced, 1) != 1 || !stop_at_watched_calls(watched))
      add(Kind::unseen, unavailable);
    return 0;
  }
  supervisor_ = child;
  constexpr long options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK |
                           PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL;
  if (child > 0 && ::ptrace(PTRACE_SEIZE, child, nullptr, options) == 0)
    std::ignore = ::write(tell.get(), &is_traced, 1);
  return child;
}

void Watcher::resume(pid_t tracee, int status) {
  const int event = status >> 16;
  const long signal = WSTOPSIG(status);
  if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
    ::ptrace(PTRACE_LISTEN, tracee, nullptr, nullptr);  // stopped by job control, until SIGCONT
    return;
  }
  if (event == PTRACE_EVENT_SECCOMP) on_call(tracee);
  if (event == PTRACE_EVENT_EXEC) on_new_program(tracee);
  ::ptrace(PTRACE_CONT, tracee, nullptr, event == 0 ? signal : 0L);
}

void Watcher::on_call(pid_t tracee) {
  if (has_limit_ && tracee != supervisor_ && ++calls_ == most_calls)
    add(Kind::too_busy, "it makes too many calls on files to watch");
  __ptrace_syscall_info stop{};
  if (::ptrace(PTRACE_GET_SYSCALL_INFO, tracee, sizeof stop, &stop) < 0) {
    if (errno != ESRCH) add(Kind::unseen, unavailable);
    return;
  }
  if (stop.seccomp.ret_data == foreign_call) {
    add(Kind::hindered, "it runs a program of another instruction set");
    return;
  }
  for (const WatchedCall& call : watched_calls()) {
    // A filter cannot be taken off, so a run that is too busy still stops here, but briefly.
    if (static_cast<uint64_t>(call.number) == stop.seccomp.nr &&
        (calls_ < most_calls || call.kind == Kind::hindered))
      on_argument(tracee, call, stop.seccomp.args);
  }
}

void Watcher::on_argument(pid_t tracee, const WatchedCall& call,
                          std::span<const uint64_t> arguments) {
  const uint64_t argument = arguments[call.argument];
  const uint64_t next = arguments[call.argument + 1];
  if (call.form == Form::other) {
    add(call.kind, call.meaning);
  } else if (call.form == Form::address) {
    on_address(tracee, call.kind, argument, static_cast<socklen_t>(next));
  } else if (call.form == Form::socket) {
    // Any other kind can exchange data without connecting.
    const bool is_stream = (next & ~uint64_t{SOCK_NONBLOCK | SOCK_CLOEXEC}) == SOCK_STREAM;
    if (!is_stream && argument != AF_NETLINK) add(Kind::unseen, "it uses a datagram socket");
  } else if (call.form == Form::descriptor) {
    add_path(call.kind, absolute_path(tracee, static_cast<int>(argument), ""));
  } else {
    std::string name = memory_of(tracee, argument, PATH_MAX);
    name.resize(std::strlen(name.c_str()));
    if (name.empty()) return;  // a descriptor, which was seen being opened
    const fs::path path = absolute_path(
        tracee, call.is_relative ? static_cast<int>(arguments[call.argument - 1]) : AT_FDCWD, name);
    std::vector<Kind> kinds = {call.kind};
    if (call.form == Form::create) kinds = kinds_of_creation(path);
    if (call.form == Form::move) kinds = kinds_of_move(path, next);
    if (call.form == Form::open) kinds = kinds_of_open(path, next);
    if (call.form == Form::open_how)
      kinds = kinds_of_open(path, value_in<uint64_t>(memory_of(tracee, next, sizeof(uint64_t))));
    for (const Kind kind : kinds) add_path(kind, path);
    if (call.form == Form::execute) add_interpreters(tracee, path);
  }
}

void Watcher::on_address(pid_t tracee, Kind kind, uint64_t address, size_t size) {
  const std::string bytes = memory_of(tracee, address, std::min(size, sizeof(sockaddr_storage)));
  const auto family = value_in<sa_family_t>(bytes);
  if (family == AF_NETLINK || family == AF_UNSPEC) return;
  if (family == AF_UNIX) {
    std::string name = bytes.substr(offsetof(sockaddr_un, sun_path));
    if (name.empty() || name.front() == '\0') {
      add(kind, replace_all(name, {"\0", 1}, "@"));
      return;
    }
    name.resize(std::strlen(name.c_str()));
    const fs::path path = absolute_path(tracee, AT_FDCWD, name);
    // The C library tries the sockets of services that few machines have.
    if (kind == Kind::connect && stamp_of(path).empty()) {
      add_path(Kind::look, path);
      return;
    }
    if (kind == Kind::serve) add_path(Kind::replace, path);
    add(kind, path.lexically_normal());
    return;
  }
  const auto old = value_in<sockaddr_in>(bytes);
  const in6_addr wide = value_in<sockaddr_in6>(bytes).sin6_addr;
  const bool is_loopback =
      family == AF_INET ? ntohl(old.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
                        : family == AF_INET6 &&
                              (IN6_IS_ADDR_LOOPBACK(&wide) ||
                               (IN6_IS_ADDR_V4MAPPED(&wide) && wide.s6_addr[12] == IN_LOOPBACKNET));
  if (kind == Kind::connect && !is_loopback) {
    add(Kind::unseen, "it uses the network");
  } else {
    add(kind, fmt::format("port {}", ntohs(old.sin_port)));
  }
}

// The kernel has mapped the program and its loader without any call.
void Watcher::on_new_program(pid_t tracee) {
  if (gains_privileges(fmt::format("/proc/{}/exe", tracee)))
    add(Kind::hindered, "it runs a program that gains privileges");
  std::ifstream maps(fmt::format("/proc/{}/maps", tracee));
  for (std::string line; std::getline(maps, line);) {
    if (contains(line, "/")) add_path(Kind::read, line.substr(line.find('/')));
  }
}

void Watcher::add_interpreters(pid_t tracee, fs::path script) {
  constexpr int deepest = 4;  // as in the kernel
  for (int depth = 0; depth < deepest && is_file_stamp(stamp_of(script)); ++depth) {
    std::array<char, 257> start{};
    std::ifstream(script).read(start.data(), start.size() - 1);
    const std::string_view text = start.data();
    if (!text.starts_with("#!")) return;
    const auto words = split(text.substr(2), " \t\n");
    if (words.empty()) return;
    script = absolute_path(tracee, AT_FDCWD, std::string(words.front()));
    add_path(Kind::read, script);
  }
}

// Under the name given, which may come to lead elsewhere, and under the real one, which outlasts a
// link that the run made for itself.
void Watcher::add_path(Kind kind, const fs::path& path) {
  if (path.empty() || path.native().starts_with("/dev/std")) return;
  // What replaces a link makes the same name a new file.
  if (kind == Kind::replace) seen_.erase(static_cast<char>(Kind::read) + path.native());
  // Names below /proc recur with other meanings.
  if (!is_of_kernel(path) && !is_new(kind, path)) return;
  std::error_code unreachable;
  const fs::path real = fs::weakly_canonical(path, unreachable);
  const bool has_link = real != path.lexically_normal();
  for (const fs::path& name : {real, has_link ? path : fs::path()}) {
    if (name.empty() || is_of_kernel(name)) continue;
    write_access(log_, {kind, name, kind == Kind::list ? listing_of(name) : stamp_of(name)});
  }
}

void Watcher::add(Kind kind, const std::string& name) {
  if (is_new(kind, name)) write_access(log_, {kind, name});
}

bool Watcher::is_new(Kind kind, const std::string& name) {
  return seen_.insert(static_cast<char>(kind) + name).second;
}

// Up to `size` bytes: fewer where the memory ends.
std::string Watcher::memory_of(pid_t tracee, uint64_t address, size_t size) {
  constexpr uint64_t page = 4096;
  const size_t first = std::min<size_t>(size, page - address % page);
  std::string bytes(size, '\0');
  const iovec ours{bytes.data(), size};
  // NOLINTBEGIN(performance-no-int-to-ptr)
  const std::array<iovec, 2> theirs = {{{reinterpret_cast<void*>(address), first},
                                        {reinterpret_cast<void*>(address + first), size - first}}};
  // NOLINTEND(performance-no-int-to-ptr)
  const ssize_t count = ::process_vm_readv(tracee, &ours, 1, theirs.data(), theirs.size(), 0);
  if (count < 0 && errno != EFAULT && errno != ESRCH)
    add(Kind::unseen, "one of its processes hides its memory");
  bytes.resize(std::max<ssize_t>(count, 0));
  return bytes;
}

}  // namespace pgokit::process
