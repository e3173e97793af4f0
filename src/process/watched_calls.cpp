#include "process/watched_calls.hpp"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstddef>

#include "support/collections.hpp"

namespace pgokit::process {
namespace {

#if defined(__x86_64__)
constexpr unsigned native_calls = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr unsigned native_calls = AUDIT_ARCH_AARCH64;
#else
constexpr unsigned native_calls = 0;
#endif

WatchedCall noted(int number, Access::Kind kind, const char* meaning) {
  return {.number = number, .form = WatchedCall::Form::other, .kind = kind, .meaning = meaning};
}

// The part of the filter that stops at one call. Both instruction sets are little-endian.
std::vector<sock_filter> steps_for(const WatchedCall& call, Watched watched) {
  using enum Access::Kind;
  const auto number = static_cast<unsigned>(call.number);
  if (watched != Watched::writes || call.form == WatchedCall::Form::open_how ||
      call.kind == write || call.kind == replace || call.kind == hindered) {
    return {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE)};
  }
  if (call.form != WatchedCall::Form::open) return {};
  const auto flags =
      static_cast<unsigned>(offsetof(seccomp_data, args) + sizeof(uint64_t) * (call.argument + 1));
  return {
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 4), BPF_STMT(BPF_LD | BPF_W | BPF_ABS, flags),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
}

}  // namespace

const std::vector<WatchedCall>& watched_calls() {
  using enum WatchedCall::Form;
  using enum Access::Kind;
  static const std::vector<WatchedCall> calls = {
      {SYS_openat, open, read, 1, true},
      {SYS_openat2, open_how, read, 1, true},
      {SYS_execve, execute, read},
      {SYS_execveat, execute, read, 1, true},
      {SYS_newfstatat, path, look, 1, true},
      {SYS_statx, path, look, 1, true},
      {SYS_faccessat, path, look, 1, true},
      {SYS_faccessat2, path, look, 1, true},
      {SYS_readlinkat, path, look, 1, true},
      {SYS_chdir},
      {SYS_getdents64, descriptor, list},
      {SYS_truncate, path, write},
      {SYS_mkdirat, create, replace, 1, true},
      {SYS_mknodat, create, replace, 1, true},
      {SYS_unlinkat, path, replace, 1, true},
      {SYS_symlinkat, create, replace, 2, true},
      {SYS_linkat, path, read, 1, true},
      {SYS_linkat, create, replace, 3, true},
      {SYS_renameat2, path, read, 1, true},
      {SYS_renameat2, move, replace, 3, true},
#ifdef SYS_renameat
      {SYS_renameat, path, read, 1, true},
      {SYS_renameat, path, replace, 3, true},
#endif
#ifdef SYS_open
      {SYS_open, open, read},
      {SYS_creat, path, replace},
      {SYS_stat},
      {SYS_lstat},
      {SYS_access},
      {SYS_readlink},
      {SYS_getdents, descriptor, list},
      {SYS_mkdir, create, replace},
      {SYS_mknod, create, replace},
      {SYS_rmdir, path, replace},
      {SYS_unlink, path, replace},
      {SYS_symlink, create, replace, 1},
      {SYS_link, path, read},
      {SYS_link, create, replace, 1},
      {SYS_rename, path, read},
      {SYS_rename, path, replace, 1},
#endif
      {SYS_socket, socket},
      {SYS_bind, address, serve, 1},
      {SYS_connect, address, connect, 1},
      noted(SYS_io_uring_setup, unseen, "it uses io_uring"),
      noted(SYS_open_by_handle_at, unseen, "it opens files by handle"),
      noted(SYS_shmget, unseen, "it uses System V shared memory"),
      noted(SYS_msgget, unseen, "it uses a message queue"),
      noted(SYS_mq_open, unseen, "it uses a message queue"),
      noted(SYS_chroot, unseen, "it changes its view of the files"),
      noted(SYS_pivot_root, unseen, "it changes its view of the files"),
      noted(SYS_mount, unseen, "it changes its view of the files"),
      noted(SYS_move_mount, unseen, "it changes its view of the files"),
      noted(SYS_setns, unseen, "it changes its view of the files"),
      noted(SYS_ptrace, hindered, "it traces processes")};
  return calls;
}

bool stop_at_watched_calls(Watched watched) {
  std::vector<sock_filter> steps = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, native_calls, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE | foreign_call),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const WatchedCall& call : watched_calls()) append(steps, steps_for(call, watched));
  // A child that shuns its tracer would fail every watched call, and LeakSanitizer would wait for
  // it for ever. Refused, the run fails at once, and is repeated unwatched.
  append(steps, {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 3),
                 BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
                 BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_UNTRACED, 0, 1),
                 BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                 BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)});
  const sock_fprog filter{static_cast<unsigned short>(steps.size()), steps.data()};
  return native_calls != 0 && ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) ==
             0;
}

}  // namespace pgokit::process
