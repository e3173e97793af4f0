// Linked into every instrumented program and shared library, so that its counts are written once
// and to the right place, however the process ends.
//
// The compiler's runtime writes at exit() only, and a forked child would write its parent's counts
// again. So this file zeroes them in a child, and writes them before _exit, exec (both through the
// linker's --wrap) and death by SIGTERM. Each module has a runtime of its own, and an ELF note
// through which the others find it without an exported symbol.
//
// Some endings cannot be caught, such as SIGKILL. So each module keeps a ledger beside the counts,
// from which pgo sees that some are missing, or that threads raced on them, and trains again with
// a sturdier kind of counter.
//
// Paths go through /proc/thread-self, because /proc/self is empty once main has called
// pthread_exit.
//
// Defined by pgo: PGOKIT_FALLBACK, the folder to use when the environment names none;
// PGOKIT_CONTINUOUS, where the counters live in their file and need no writing; and PGOKIT_GCOV,
// where the runtime is GCC's and not LLVM's.

#ifndef _GNU_SOURCE
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#endif
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

// The names that the linker and the compilers' runtimes give us are reserved ones.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

extern char __libc_single_threaded __attribute__((weak));

static char folder[PATH_MAX];  // empty: this run does not count
static pid_t owner;            // the process that must write these counts, if any
static int is_counting;        // the ledger has a "begin" with no "end"

// Marks the folder as sticky, which needs no room, if the last write failed for want of it.
static void note_full_disk(void) {
  struct stat status;
  if ((errno == ENOSPC || errno == EDQUOT || errno == EFBIG) && stat(folder, &status) == 0)
    chmod(folder, status.st_mode | S_ISVTX);
}

// Whether the ledger could be opened.
static int record(const char* event) {
  if (folder[0] == '\0') return 0;
  char path[PATH_MAX + 8];
  snprintf(path, sizeof path, "%s/ledger", folder);
  const int ledger = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (ledger < 0) {
    note_full_disk();
    return 0;
  }
  const size_t size = strlen(event);
  const ssize_t written = write(ledger, event, size);
  if (written != (ssize_t)size) {
    if (written >= 0) errno = ENOSPC;
    note_full_disk();
    folder[0] = '\0';
  }
  close(ledger);
  return 1;
}

// A process that cannot write to the folder cannot even say so there. But any user can reach the
// abstract socket that is named after it; see train/locked_out.hpp.
static void report_locked_out(int error) {
  const int report[] = {(int)geteuid(), error};
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  const size_t whole = strlen(folder);
  const size_t size = whole < sizeof address.sun_path ? whole : sizeof address.sun_path - 1;
  memcpy(address.sun_path + 1, folder + whole - size, size);
  // The program may have functions of its own by these names.
  const long sender = syscall(SYS_socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (sender < 0) return;
  syscall(SYS_sendto, sender, report, sizeof report, MSG_DONTWAIT, &address,
          offsetof(struct sockaddr_un, sun_path) + 1 + size);
  close((int)sender);
}

#if PGOKIT_GCOV

void __real___gcov_dump(void);
void __gcov_reset(void);

// The first field of GCC's record of this module.
extern struct {
  void* objects;
} __gcov_root __attribute__((visibility("hidden")));

static void choose_destination(void) {}

// GCC's own write comes after our destructor, and would go to the root of the file system.
static void retire(void) { __gcov_root.objects = NULL; }

static void reset_counts(void) { __gcov_reset(); }

// GCC reads its destination from the environment, which is the program's, so it is shown a copy.
// The folder is named by a descriptor, because GCC would expand a % in its name.
static void write_counts(void) {
  const int descriptor = open(folder, O_PATH | O_CLOEXEC);
  if (descriptor < 0) return;
  char prefix[64];
  snprintf(prefix, sizeof prefix, "GCOV_PREFIX=/proc/thread-self/fd/%d", descriptor);
  char** const own = environ;
  size_t count = 0;
  while (own && own[count]) ++count;
  char* copy[count + 3];
  copy[0] = prefix;
  copy[1] = "GCOV_PREFIX_STRIP=0";
  for (size_t at = 0; at < count; ++at) copy[at + 2] = own[at];
  copy[count + 2] = NULL;
  environ = copy;
  errno = 0;
  __real___gcov_dump();
  note_full_disk();
  environ = own;
  close(descriptor);
}

#else

static int find_own_path(struct dl_phdr_info* module, size_t size, void* path) {
  (void)size;
  for (int index = 0; index < module->dlpi_phnum; ++index) {
    const ElfW(Phdr)* segment = &module->dlpi_phdr[index];
    const ElfW(Addr) offset = (ElfW(Addr))folder - module->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && offset < segment->p_memsz) {
      return realpath(module->dlpi_name[0] ? module->dlpi_name : "/proc/thread-self/exe", path) !=
             NULL;
    }
  }
  return 0;
}

void __llvm_profile_set_filename(const char* pattern);
int __llvm_profile_write_file(void);
void __llvm_profile_reset_counters(void);

static void reset_counts(void) { __llvm_profile_reset_counters(); }
// %m adds each process's counts to one file, under a lock. It can be the same for two binaries,
// so the name also has a hash of the module's path. The folder is named by a descriptor, because
// the runtime would expand a % in its name.
static void use_own_file(void) {
  const int descriptor = open(folder, O_PATH | O_CLOEXEC);
  if (descriptor < 0) return;
  char path[PATH_MAX] = "";
  dl_iterate_phdr(find_own_path, path);
  unsigned long long hash = 0;
  for (const char* letter = path; *letter; ++letter) hash = hash * 1099511628211ULL + *letter;
  snprintf(path, sizeof path, "/proc/thread-self/fd/%d/counts-%llx-%%m%s.profraw", descriptor, hash,
           PGOKIT_CONTINUOUS ? "%c" : "");
  errno = 0;
  __llvm_profile_set_filename(path);  // which maps continuous counters
  if (!PGOKIT_CONTINUOUS) __llvm_profile_write_file();
  note_full_disk();
  close(descriptor);
}

// The runtime's own write, in exit(), goes nowhere: it comes before destructors, and resets
// nothing.
static void choose_destination(void) {
  __llvm_profile_set_filename("/dev/null");
  if (PGOKIT_CONTINUOUS) use_own_file();
}

static void retire(void) {}

static void write_counts(void) {
  use_own_file();
  choose_destination();
}

#endif

static void on_fork(void) {
  owner = getpid();
  reset_counts();
  record("begin\n");
  is_counting = 1;
}

enum Step { leave, resume };

__attribute__((used, visibility("hidden"))) void pgokit_step(enum Step step) {
  // The counts of a child of vfork are in its parent's memory.
  if (getpid() != owner) return;
  if (step == resume) {
    if (!is_counting) record("begin\n");
    is_counting = 1;
    return;
  }
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  write_counts();
  reset_counts();
  if (is_counting)
    record(&__libc_single_threaded && __libc_single_threaded ? "end\n" : "threads\nend\n");
  is_counting = 0;
  sigprocmask(SIG_SETMASK, &before, NULL);
}

static void step_out(void) { pgokit_step(leave); }

__asm__(
    ".pushsection .note.pgokit.counts, \"a\", %note\n"
    ".balign 4\n"
    ".long 7, 4, 2\n"
    ".asciz \"pgokit\"\n"
    ".balign 4\n"
    ".long pgokit_step - .\n"
    ".popsection\n");

static int step_module(struct dl_phdr_info* module, size_t size, void* step) {
  (void)size;
  for (int index = 0; index < module->dlpi_phnum; ++index) {
    const ElfW(Phdr)* segment = &module->dlpi_phdr[index];
    if (segment->p_type != PT_NOTE || segment->p_align > 4) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    char* at = (char*)(module->dlpi_addr + segment->p_vaddr);
    for (const char* end = at + segment->p_memsz; at + sizeof(ElfW(Nhdr)) <= end;) {
      const ElfW(Nhdr)* note = (const ElfW(Nhdr)*)at;
      char* name = at + sizeof *note;
      char* text = name + ((note->n_namesz + 3) & ~3U);
      if (note->n_type == 2 && note->n_namesz == 7 && strcmp(name, "pgokit") == 0) {
        ((void (*)(enum Step))(text + *(const int*)text))(*(enum Step*)step);
      }
      at = text + ((note->n_descsz + 3) & ~3U);
    }
  }
  return 0;
}

static void step_all(enum Step step) { dl_iterate_phdr(step_module, &step); }

static void on_sigterm(int number) {
  // Not async-signal-safe. If it hangs or crashes, the ledger shows the loss.
  step_all(leave);  // NOLINT(bugprone-signal-handler)
  signal(number, SIG_DFL);
  raise(number);
}

static void replace_sigterm_handler(void (*from)(int), void (*to)(int)) {
  struct sigaction action;
  if (sigaction(SIGTERM, NULL, &action) == 0 && action.sa_handler == from) signal(SIGTERM, to);
}

__attribute__((constructor(101))) static void begin(void) {
  const char* named = getenv("PGOKIT_COUNTS");
  snprintf(folder, sizeof folder, "%s", named ? named : PGOKIT_FALLBACK);
  if (folder[0] != '\0' && !record("build " PGOKIT_FALLBACK "\n")) {
    // The fallback folder is there only while pgo trains.
    if (named || errno != ENOENT) report_locked_out(errno);
    folder[0] = '\0';
  }
  choose_destination();
  if (PGOKIT_CONTINUOUS || folder[0] == '\0') return;
  owner = getpid();
  pgokit_step(resume);
  at_quick_exit(step_out);
  pthread_atfork(NULL, NULL, on_fork);
  replace_sigterm_handler(SIG_DFL, on_sigterm);
}

__attribute__((destructor(101))) static void end(void) {
  step_out();
  replace_sigterm_handler(on_sigterm, SIG_DFL);
  retire();
}

#define HIDDEN __attribute__((visibility("hidden")))

// A program may write its own counts. The runtime would put them in the wrong place, and then take
// them for written.
#if PGOKIT_GCOV
HIDDEN void __wrap___gcov_dump(void) { step_all(leave); }
#else
HIDDEN int __wrap___llvm_profile_dump(void) {
  step_all(leave);
  return 0;
}
#endif

#define WRAP_EXIT(name)                   \
  void __real_##name(int status);         \
  HIDDEN void __wrap_##name(int status) { \
    step_all(leave);                      \
    __real_##name(status);                \
  }

WRAP_EXIT(_exit)
WRAP_EXIT(_Exit)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WRAP_EXEC(name, parameters, arguments)  \
  int __real_##name parameters;                 \
  HIDDEN int __wrap_##name parameters {         \
    step_all(leave);                            \
    const int result = __real_##name arguments; \
    const int error = errno;                    \
    step_all(resume);                           \
    errno = error;                              \
    return result;                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

WRAP_EXEC(execv, (const char* file, char* const* words), (file, words))
WRAP_EXEC(execvp, (const char* file, char* const* words), (file, words))
WRAP_EXEC(execve, (const char* file, char* const* words, char* const* env), (file, words, env))
WRAP_EXEC(execvpe, (const char* file, char* const* words, char* const* env), (file, words, env))

// --wrap does not reach a library that pgo did not link, so this takes the C library's place.
// Google Benchmark calls it, to start its program again without ASLR.
__attribute__((weak, visibility("default"))) int execv(const char* file, char* const* words) {
  return __wrap_execve(file, words, environ);
}

// The execl family passes its words, and execle its environment after them, as arguments.
#define WRAP_EXECL(name, call)                                             \
  HIDDEN int __wrap_##name(const char* file, char* first, ...) {           \
    va_list list;                                                          \
    size_t count = 1;                                                      \
    va_start(list, first);                                                 \
    for (char* word = first; word; word = va_arg(list, char*)) ++count;    \
    va_end(list);                                                          \
    char* words[count];                                                    \
    words[0] = first;                                                      \
    va_start(list, first);                                                 \
    for (size_t at = 1; at < count; ++at) words[at] = va_arg(list, char*); \
    const int result = call;                                               \
    va_end(list);                                                          \
    return result;                                                         \
  }

WRAP_EXECL(execl, __wrap_execv(file, words))
WRAP_EXECL(execlp, __wrap_execvp(file, words))
WRAP_EXECL(execle, __wrap_execve(file, words, va_arg(list, char**)))

#if PGOKIT_GCOV
// GCC turns exec into these. Its versions write to the wrong place, and after vfork they keep the
// parent from writing.
#define REPLACE_GCOV(name) \
  HIDDEN extern __typeof__(__wrap_##name) __gcov_##name __attribute__((alias("__wrap_" #name)));

REPLACE_GCOV(execl)
REPLACE_GCOV(execlp)
REPLACE_GCOV(execle)
REPLACE_GCOV(execv)
REPLACE_GCOV(execvp)
REPLACE_GCOV(execve)
#endif

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
