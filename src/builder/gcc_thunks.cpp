#include "builder/gcc_thunks.hpp"

#include "builder/compiler_call.hpp"
#include "profile/gcda.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// A call that also links, or names no output, names them after its sources.
std::vector<fs::path> possible_notes(const Command& command) {
  const CompilerCall call = classify({command.begin() + 1, command.end()}, fs::current_path());
  std::vector<fs::path> notes = {fs::path(call.output).replace_extension(".gcno")};
  if (!call.links && !call.output.empty()) return notes;
  const std::string prefix = !call.links           ? ""
                             : call.output.empty() ? "a-"
                                                   : call.output.string() + "-";
  for (const std::string& word : command) {
    if (!word.starts_with('-'))
      notes.emplace_back(prefix + fs::path(word).stem().string() + ".gcno");
  }
  return notes;
}

bool has_thunk(const fs::path& notes) {
  if (std::error_code no_such_name; !fs::is_regular_file(notes, no_such_name)) return false;
  return std::ranges::any_of(profile::read_notes(notes).functions, [](const auto& function) {
    return profile::is_thunk(function.second);
  });
}

}  // namespace

bool switch_to_names_for_thunks(Command& command, const CompilerResult& result) {
  const auto by_number = std::ranges::find(command, "--param=profile-func-internal-id=1");
  if (by_number == command.end()) return false;
  const bool met_thunk =
      has(command, "-ftest-coverage")
          ? result.status == 0 && std::ranges::any_of(possible_notes(command), has_thunk)
          : result.status != 0 && contains(result.evidence.diagnostics, "IPA pass: profile");
  if (met_thunk) command.erase(by_number);
  return met_thunk;
}

}  // namespace pgokit::builder
