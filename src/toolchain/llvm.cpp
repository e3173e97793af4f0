#include "toolchain/llvm.hpp"

#include <fmt/core.h>

#include <sstream>

#include "process/run.hpp"
#include "process/spawn.hpp"
#include "profile/llvm_reader.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::toolchain {
namespace {

// Otherwise any edit would give a new profile, and a full rebuild, though no count changed.
void blank_build_ids(const fs::path& profile) {
  constexpr size_t shortest_unmistakable = 8;
  std::vector<std::string> ids = profile::read_build_ids(profile);
  std::erase_if(ids, [](const std::string& id) {
    return id.size() < shortest_unmistakable || id == std::string(id.size(), '\0');
  });
  if (ids.empty()) return;
  std::string bytes = read_file(profile);
  for (const std::string& id : ids) bytes = replace_all(bytes, id, std::string(id.size(), '\0'));
  write_file(profile, bytes);
}

}  // namespace

bool LlvmToolchain::has_tuning(const Tuning& tuning) const {
  return !tuning.llvm.empty() && std::stoi(llvm_major()) >= tuning.oldest_llvm;
}

std::vector<std::string> LlvmToolchain::llvm_options(const Recipe& recipe, bool before_lto) const {
  std::vector<std::string> options;
  for (const Tuning& tuning : tunings_of(recipe)) {
    if (!before_lto || !tuning.acts_at_link) append(options, tuning.llvm);
  }
  if (!recipe.instrument && !recipe.uses_profile()) return options;
  // Names static functions without their folder, so that a checkout can move.
  options.emplace_back("-static-func-full-module-prefix=false");
  const Counting counting = recipe.instrument ? *recipe.instrument : recipe.trained.counting;
  if (counting == Counting::continuous) options.emplace_back("-disable-vp");
  if (!recipe.instrument) return options;

  // A count held in a register through a loop is lost, or doubled, if the loop exits or forks.
  options.emplace_back("-do-counter-promotion=false");
  // The default pool runs out, and drops call targets. This is the most that a site can hold.
  options.emplace_back("-vp-counters-per-site=24");
  if (counting != Counting::plain) options.emplace_back("-instrprof-atomic-counter-update-all");
  if (counting == Counting::continuous) options.emplace_back("-runtime-counter-relocation");
  return options;
}

const fs::path& LlvmToolchain::profdata() const {
  const std::lock_guard lock(search_);
  if (!profdata_.empty()) return profdata_;
  for (const std::string& name : {(tool_folder() / "llvm-profdata").string(),
                                  "llvm-profdata-" + llvm_major(), std::string("llvm-profdata")}) {
    const auto program = process::find_program(name);
    if (program && contains(process::ask({*program, "merge", "--version"}).value_or(""),
                            "version " + llvm_major() + ".")) {
      return profdata_ = *program;
    }
  }
  throw Failure(
      ErrorCode::no_profdata,
      fmt::format("found no llvm-profdata {} to go with {}", llvm_major(), compilers().id.text()),
      how_to_install_profdata());
}

void LlvmToolchain::convert(const std::vector<fs::path>& raw_files, const fs::path&,
                            const fs::path& output, bool protect_untrained) const {
  merge(map_to_vector(raw_files, [](const fs::path& file) { return ScaledProfile{file}; }), output,
        protect_untrained, 1);
}

void LlvmToolchain::merge(const std::vector<ScaledProfile>& profiles, const fs::path& output,
                          bool protect_untrained, int jobs) const {
  // A list file has no length limit. Relative names keep the user's folder names out of its syntax.
  const fs::path folder = output.parent_path();
  std::string list;
  for (const ScaledProfile& profile : profiles) {
    list += fmt::format("{},{}\n", profile.multiplier,
                        profile.file.lexically_relative(folder).string());
  }
  const std::string name = output.filename();
  write_file(folder / (name + ".inputs"), list);
  // A newer tool's indexed format may be one that we cannot read, but its text format is not.
  const bool is_newer = profile::is_newer_than_our_llvm(std::stoi(llvm_major()));
  const std::string written = is_newer ? name + ".proftext" : name;
  Command command = {profdata(), "merge", "--input-files=" + name + ".inputs",
                     "--output=" + written,
                     fmt::format("--num-threads={}", std::min<size_t>(jobs, profiles.size()))};
  // A function with no record is compiled as usual; one with zero counts is compiled for size.
  if (protect_untrained) command.emplace_back("--sparse");
  if (is_newer) command.emplace_back("--text");
  process::require({.command = command, .directory = folder, .output = folder / (name + ".log")},
                   ErrorCode::bad_profile, "llvm-profdata");
  if (is_newer) {
    profile::index_text_profile(folder / written, output);
    fs::remove(folder / written);
  }
  blank_build_ids(output);
}

// Through the text format, which every version has: a header, then records that each start with
// the function's name and end with an empty line.
void LlvmToolchain::withhold(const fs::path& profile,
                             const std::set<std::string>& functions) const {
  const fs::path text = profile.string() + ".txt";
  process::require(
      {.command = {profdata(), "merge", "--text", profile, "--output=" + text.string()},
       .output = text.string() + ".log"},
      ErrorCode::bad_profile, "llvm-profdata");
  std::istringstream lines(read_file(text));
  std::string kept;
  bool at_start = true;
  bool is_withheld = false;
  for (std::string line; std::getline(lines, line);) {
    if (at_start && !line.starts_with('#') && !line.starts_with(':')) {
      is_withheld = functions.contains(line);
      at_start = false;
    }
    if (!is_withheld) kept += line + "\n";
    at_start = at_start || line.empty();
  }
  write_file(text, kept);
  merge({{text}}, profile, false, 1);
}

}  // namespace pgokit::toolchain
