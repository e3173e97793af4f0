#include "explain/portability.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "explain/flags.hpp"
#include "support/text.hpp"

namespace pgokit::explain {
namespace {

// libstdc++ has two series of versions. This gives the GLIBCXX that came with each CXXABI.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> cxxabi_versions = {
    {{"1.3.8", "3.4.20"},
     {"1.3.9", "3.4.21"},
     {"1.3.10", "3.4.22"},
     {"1.3.11", "3.4.23"},
     {"1.3.12", "3.4.26"},
     {"1.3.13", "3.4.29"},
     {"1.3.14", "3.4.31"},
     {"1.3.15", "3.4.33"}}};

// Inlining alone changes which old symbols a binary names, so a need that even the oldest systems
// meet is no further need. These are the versions of manylinux_2_17, 2_28 and 2_34.
constexpr const char* oldest_glibc = "2.17";

bool is_older(const std::string& first, const std::string& second) {
  return ::strverscmp(first.c_str(), second.c_str()) < 0;
}

const char* oldest_libstdcxx_beside(const std::string& glibc) {
  return is_older(glibc, "2.28") ? "3.4.19" : is_older(glibc, "2.34") ? "3.4.24" : "3.4.29";
}

void raise(std::string& version, std::string_view at_least) {
  if (is_older(version, std::string(at_least))) version = at_least;
}

// Those that can change which instructions there are: by name, or through the source that is read.
std::vector<std::string> instruction_flags(const BuildFacts& facts) {
  std::vector<std::string> flags;
  for (const std::string& flag : facts.compile_flags) {
    const auto is_start = [&](const char* start) { return flag.starts_with(start); };
    if (selects_instructions(flag) ||
        std::ranges::any_of(std::array{"-D", "-U", "-Wp,", "-include", "--cfg"}, is_start))
      flags.push_back(flag);
  }
  for (const std::string& flag : facts.link_flags) {
    if (selects_instructions(flag) || contains(flag, "x86-64-v")) flags.push_back(flag);
  }
  return flags;
}

// Where code is dispatched, the level is a lower bound that inlining can move. With the same
// source, compiler and options, the two builds need the same.
bool is_only_inlining(const BuildFacts& baseline, const BuildFacts& build) {
  return baseline.needs.dispatched_level >= build.needs.level &&
         build.needs.level_reason != marked_by_linker && !baseline.is_prebuilt &&
         !build.is_prebuilt && baseline.origin == build.origin &&
         baseline.compiler == build.compiler && baseline.options == build.options &&
         instruction_flags(baseline) == instruction_flags(build);
}

}  // namespace

void add_symbol_version(Requirements& needs, std::string_view version) {
  if (version == "GLIBC_ABI_DT_RELR") version = "GLIBC_2.36";
  const size_t end = version.rfind('_');
  const std::string_view series = version.substr(0, end);
  const std::string_view number = version.substr(end + 1);
  if (!contains(number, ".")) return;
  if (series == "GLIBC") raise(needs.glibc, number);
  if (series == "GLIBCXX") raise(needs.libstdcxx, number);
  for (const auto& [cxxabi, glibcxx] : cxxabi_versions) {
    if (series == "CXXABI" && !is_older(std::string(number), std::string(cxxabi)))
      raise(needs.libstdcxx, glibcxx);
  }
}

int level_of_features(std::string_view features) {
  const auto has_any = [&](std::initializer_list<const char*> spellings) {
    return std::ranges::any_of(spellings,
                               [&](const char* each) { return contains(features, each); });
  };
  if (has_any({"__AVX512F__", R"("avx512f")"})) return 4;
  if (has_any({"__AVX__", "__BMI__", "__BMI2__", "__LZCNT__", "__MOVBE__", R"("avx")", R"("bmi)",
               R"("lzcnt")", R"("movbe")"})) {
    return 3;
  }
  return has_any({"__SSE3__", "__POPCNT__", R"("sse3")", R"("popcnt")"}) ? 2 : 1;
}

std::string level_name(int level) { return fmt::format("x86-64-v{}", level); }

std::vector<std::string> further_needs(const BuildFacts& baseline, const BuildFacts& build) {
  if (baseline.code_bytes == 0) return {};
  const Requirements& before = baseline.needs;
  const Requirements& after = build.needs;
  std::vector<std::string> further;
  if (before.level > 0 && after.level > before.level && !is_only_inlining(baseline, build)) {
    further.push_back(fmt::format("{} ({}) instead of {}", level_name(after.level),
                                  after.level_reason, level_name(before.level)));
  }
  const auto compare = [&](const char* library, const std::string& old_version,
                           const std::string& new_version, const std::string& everywhere) {
    if (!is_older(old_version, new_version) || !is_older(everywhere, new_version)) return;
    further.push_back(fmt::format("{}{} instead of {}", library, new_version,
                                  old_version.empty() ? "none" : old_version));
  };
  compare("glibc ", before.glibc, after.glibc, oldest_glibc);
  compare("libstdc++ with GLIBCXX_", before.libstdcxx, after.libstdcxx,
          oldest_libstdcxx_beside(before.glibc));
  return further;
}

}  // namespace pgokit::explain
