#include "builder/wrapper.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include "builder/cached_compile.hpp"
#include "builder/call_edits.hpp"
#include "builder/compiler_call.hpp"
#include "builder/finishing.hpp"
#include "builder/link_runtime.hpp"
#include "profile/gcc_profile.hpp"
#include "support/collections.hpp"
#include "support/memory_file.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// Passes on what the compiler said, and records which functions it applied counts to.
int conclude(const fs::path& area, const std::string& name, CallRecord record,
             const CachedResult& result) {
  const CompilerResult& compiler = result.compiler;
  write_all(Descriptor(::dup(STDERR_FILENO)), compiler.evidence.diagnostics, "stderr");
  record.applied = compiler.evidence.applied;
  record.time = compiler.time;
  record.reuse = result.reuse;
  if (compiler.status == 0) write_record(area, name, record);
  return compiler.status;
}

// GCC flattens an object's path into one file name, and says nothing if that is too long to write.
void check_length_for_gcc(const fs::path& object, const fs::path& build) {
  constexpr size_t longest_name = 250;
  if (object.lexically_relative(build).string().size() > longest_name) {
    throw std::runtime_error(
        "GCC cannot keep counts for " + object.string() +
        ": its path in the build folder is over 250 characters. Shorten it, or use Clang.");
  }
}

// In a call with several sources, GCC names each one's counts after its file name alone.
void check_names_for_gcc(const std::vector<fs::path>& sources) {
  std::map<fs::path, fs::path> by_name;
  for (const fs::path& source : sources) {
    const auto [namesake, is_new] = by_name.emplace(source.stem(), source);
    if (is_new) continue;
    throw std::runtime_error(fmt::format(
        "GCC cannot keep the counts of {} and {} apart, since they have the same name and are "
        "compiled in one call. Compile them in separate calls, rename one, or use Clang.",
        namesake->second.string(), source.string()));
  }
}

void point_gcc_at_nameless_counts(const fs::path& object, Command& flags) {
  const auto use = std::ranges::find_if(
      flags, [](const std::string& flag) { return flag.starts_with("-fprofile-use="); });
  const std::string name = profile::nameless_counts(object);
  if (use != flags.end() &&
      fs::exists(fs::path(use->substr(use->find('=') + 1)) / (name + ".gcda"))) {
    append(flags, {"-dumpbase", "./" + name,
                   "-fprofile-prefix-path=" + (fs::current_path() / ".").string()});
  }
}

void make_output_relative(Command& arguments, const fs::path& object) {
  const std::string relative = object.lexically_relative(fs::current_path());
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == "-o" && word + 1 != arguments.end()) {
      *++word = relative;
    } else if (word->starts_with("-o/")) {
      *word = "-o" + relative;
    }
  }
}

std::string level_of(const Command& arguments) {
  const auto last = std::find_if(arguments.rbegin(), arguments.rend(),
                                 [](const std::string& word) { return word.starts_with("-O"); });
  return last == arguments.rend() ? "0" : last->substr(2);
}

// A project keeps a file out of LTO for a reason, such as assembly outside its functions.
void respect_no_lto(const Command& arguments, Command& compile_flags) {
  const auto is_lto = [](const std::string& word) {
    return word == "-flto" || word.starts_with("-flto=");
  };
  const Command words = with_response_files(arguments);
  const auto refusal = std::find(words.rbegin(), words.rend(), "-fno-lto");
  if (refusal == words.rend() || std::any_of(words.rbegin(), refusal, is_lto)) return;
  std::erase_if(compile_flags, [&](const std::string& word) {
    return is_lto(word) || word == "-ffat-lto-objects";
  });
}

// Makes lld accept what GNU ld does, keep the sections behind __start_ symbols, and look where it
// looks. The first two go before the project's options, which may say otherwise.
void imitate_gnu_ld(Command& arguments, Command& link_flags) {
  if (!has(link_flags, "-fuse-ld=lld") || has(arguments, "-fuse-ld=lld")) return;
  arguments.insert(arguments.begin(), "-Wl,--undefined-version,-z,nostart-stop-gc");
  link_flags.emplace_back("-Wl,-L=/usr/local/lib");
}

// Whether a link that asks for LTO has code to do it on.
bool links_bitcode(const CompilerCall& call, const Command& arguments, const Command& link_flags) {
  if (std::ranges::none_of(link_flags,
                           [](const std::string& word) { return word.starts_with("-flto"); }))
    return false;
  return call.compiles || std::ranges::any_of(arguments, [](const std::string& word) {
           return word.starts_with('@') ||
                  ((word.ends_with(".o") || word.ends_with(".a")) && has_bitcode(word));
         });
}

// What an optimising link needs besides the variant's flags, to keep to `jobs` cores.
Command lto_controls(const Command& link, size_t jobs) {
  if (has(link, "-flto=auto")) return {fmt::format("-flto={}", jobs)};
  if (!has(link, "-fuse-ld=lld")) return {};
  // A project's own ThinLTO cache knows neither of a second profile nor of LLVM's options, so would
  // give one variant another's code.
  return {fmt::format("-Wl,--thinlto-jobs={}", jobs), "-Wl,--thinlto-cache-dir="};
}

void forget_increments(const fs::path& cache, const std::string& crate) {
  std::error_code absent;
  for (const fs::path& entry : fs::directory_iterator(cache, absent)) {
    if (entry.filename().string().starts_with(crate + "-")) fs::remove_all(entry, absent);
  }
}

std::string value_after(const Command& words, const std::string& option) {
  const auto found = std::ranges::find(words, option);
  return found == words.end() || found + 1 == words.end() ? "" : found[1];
}

}  // namespace

int wrap_c_compiler(const fs::path& area, const Command& compiler, Command arguments) {
  const fs::path directory = fs::current_path();
  const CompilerCall call = classify(arguments, directory);
  const fs::path object = directory / call.output;
  const std::string name = object.string() + (call.output.empty() ? shell_line(arguments) : "");
  // lld puts a random letter for each % in the path of its draft, so would miss the folder.
  if (call.links && call.output.is_absolute() && contains(call.output.string(), "%"))
    make_output_relative(arguments, object);
  const auto command_with = [&](const Command& added) {
    Command command = arguments;
    command.insert(std::ranges::find(command, "--"), added.begin(), added.end());
    command.insert(command.begin(), compiler.begin(), compiler.end());
    return process::Invocation{command};
  };

  auto plan = call.is_probe ? std::nullopt : read_plan(area);
  if (!plan || (!call.compiles && !call.links) ||
      (!plan->only_below.empty() && !is_inside(object, plan->only_below)))
    return pass_through(area, command_with({}));

  Descriptor slot = plan->take_slot();
  const std::vector<std::string> edits = apply_edits(call, *plan, arguments);
  CallRecord record{.output = object,
                    .arguments = arguments,
                    .compiles = call.compiles,
                    .links = call.links,
                    .edits = edits,
                    .called_as = environment_value(called_as_variable)};
  Command added;
  if (call.compiles) {
    record.level = level_of(arguments);
    respect_no_lto(arguments, plan->flags.compile);
    append(record.arguments, plan->flags.compile);
    if (!plan->relative_to.empty()) {
      check_length_for_gcc(object, plan->relative_to);
      check_names_for_gcc(call.sources);
      make_output_relative(arguments, object);
      point_gcc_at_nameless_counts(object.lexically_normal().lexically_relative(plan->relative_to),
                                   plan->flags.compile);
    }
    const auto single = as_single_compile(arguments, plan->flags.compile);
    if (single && !plan->cache.empty()) {
      record.output = directory / single->object;
      return conclude(area, name, record, compile_with_cache(area, *plan, compiler, *single, slot));
    }
    append(added, plan->flags.compile);
    append(added, plan->evidence_flags.compile);
  }
  if (call.links) fit_runtime_objects(area, record.arguments, arguments);
  std::vector<Descriptor> more_slots;
  if (call.links && !plan->flags.link.empty()) {
    if (call.compiles) append(added, {"-x", "none"});
    append(added, plan->flags.link);
    // The call's own -lc comes before our objects, and the driver adds none after them.
    if (has(arguments, "-nostdlib")) added.emplace_back("-lc");
    append(record.arguments, plan->flags.link);
    imitate_gnu_ld(arguments, added);
    fit_runtime_objects(area, arguments, added);
    record.linked_bitcode = links_bitcode(call, arguments, plan->flags.link);
    if (record.linked_bitcode) {
      more_slots = JobSlots(plan->job_slots, plan->jobs).take_all_free();
      append(added, lto_controls(plan->flags.link, 1 + more_slots.size()));
    }
    append(added, plan->evidence_flags.link);
  }
  return conclude(area, name, record, {run_compiler(area, command_with(added))});
}

int wrap_other_driver(const fs::path& area, const Command& driver, Command arguments) {
  const CompilerCall call = classify(arguments, fs::current_path());
  auto plan = call.links && !call.is_probe ? read_plan(area) : std::nullopt;
  if (!plan || !plan->only_below.empty()) {
    arguments.insert(arguments.begin(), driver.begin(), driver.end());
    return pass_through(area, {arguments});
  }
  const Descriptor slot = plan->take_slot();
  const std::vector<std::string> edits =
      apply_edits({.links = true, .output = call.output}, *plan, arguments);
  append(arguments, flags_for_other_driver(area, arguments, plan->flags.link));
  const CallRecord record{.output = fs::current_path() / call.output,
                          .arguments = arguments,
                          .links = true,
                          .edits = edits,
                          .called_as = environment_value(called_as_variable)};
  fit_runtime_objects(area, record.arguments, arguments);
  arguments.insert(arguments.begin(), driver.begin(), driver.end());
  return conclude(area, record.output, record, {run_compiler(area, {arguments})});
}

int wrap_rustc(const fs::path& area, Command command) {
  // rustc's linker is the C wrapper, so PATH stays as it is.
  process::Invocation invocation{.env = {{"PATH", environment_value("PATH")}}};
  const auto plan = read_plan(area);
  const std::string crate = value_after(command, "--crate-name");
  const fs::path output = value_after(command, "--out-dir");
  // Cargo names the crate in the environment, which a build script's probe does not.
  const bool is_shipped =
      plan && crate == environment_value("CARGO_CRATE_NAME") && is_inside(output, plan->only_below);
  const std::string name = shell_line(command);
  CallRecord record{.output = output,
                    .arguments = {command.begin() + 1, command.end()},
                    .compiles = true,
                    .linked_bitcode = has(command, "lto=thin") || has(command, "lto=fat")};
  invocation.command = std::move(command);
  if (!is_shipped) return pass_through(area, invocation);

  const Descriptor slot = plan->take_slot();

  // What rustc takes from its incremental cache, it does not list as having had counts.
  for (const std::string& word : invocation.command) {
    constexpr std::string_view option = "incremental=";
    if (word.starts_with(option) && !plan->evidence_flags.rust.empty())
      forget_increments(word.substr(option.size()), crate);
  }
  append(invocation.command, plan->flags.rust);
  append(record.arguments, plan->flags.rust);
  append(invocation.command, plan->evidence_flags.rust);
  if (!plan->evidence_flags.rust.empty()) {
    // Code generators that run at once would garble the evidence. An empty jobserver allows one.
    const fs::path no_jobs = area / "no-jobs" / std::to_string(::getpid());
    fs::create_directories(no_jobs.parent_path());
    ::mkfifo(no_jobs.c_str(), 0600);
    const Descriptor jobs = open_file(no_jobs, O_RDWR);
    fs::remove(no_jobs);
    invocation.env["CARGO_MAKEFLAGS"] = "--jobserver-auth=fifo:" + path_of(jobs).string();
    return conclude(area, name, record, {run_compiler(area, invocation)});
  }
  // The jobserver's descriptors do not reach the child.
  invocation.env["CARGO_MAKEFLAGS"] = "";
  return conclude(area, name, record, {run_compiler(area, invocation)});
}

}  // namespace pgokit::builder
