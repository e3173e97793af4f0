#include "builder/call_edits.hpp"

#include <fnmatch.h>

#include "support/collections.hpp"

namespace pgokit::builder {
namespace {

bool matches(const std::string& glob, const fs::path& file) {
  const fs::path whole = fs::absolute(file).lexically_normal();
  return ::fnmatch(("*/" + glob).c_str(), whole.c_str(), 0) == 0;
}

// As -lz, -l z, or a path to libz.a or libz.so.1.
void remove_library(const std::string& name, Command& arguments) {
  const auto is_library = [&](const std::string& word) {
    const std::string file = fs::path(word).filename();
    const std::string stem = "lib" + name;
    const bool is_its_file =
        file == stem + ".a" || file == stem + ".so" || file.starts_with(stem + ".so.");
    return word == "-l" + name || (is_its_file && !word.starts_with('-'));
  };
  Command kept;
  for (size_t at = 0; at < arguments.size(); ++at) {
    const std::string& word = arguments[at];
    if (takes_a_value(word) && at + 1 < arguments.size()) {
      const std::string& value = arguments[++at];
      if (word != "-l" || value != name) append(kept, {word, value});
    } else if (!is_library(word)) {
      kept.push_back(word);
    }
  }
  arguments = std::move(kept);
}

}  // namespace

std::vector<std::string> apply_edits(const CompilerCall& call, WrapperPlan& plan,
                                     Command& arguments) {
  std::vector<std::string> matched;
  for (const CompileEdit& edit : plan.compile_edits) {
    const auto is_edited = [&](const fs::path& source) { return matches(edit.files, source); };
    if (!call.compiles || std::ranges::none_of(call.sources, is_edited)) continue;
    if (!std::ranges::all_of(call.sources, is_edited)) {
      throw std::runtime_error("the flags for '" + edit.files +
                               "' cannot be kept to those files, since the build compiles them "
                               "in one call with others. Compile them apart, or widen the glob.");
    }
    append(plan.flags.compile, edit.flags);
    matched.push_back(edit.files);
  }
  for (const LinkEdit& edit : plan.link_edits) {
    if (!call.links || !matches(edit.program, call.output.empty() ? "a.out" : call.output))
      continue;
    if (!edit.replaced.empty()) arguments = with_response_files(arguments);
    for (const std::string& name : edit.replaced) remove_library(name, arguments);
    arguments.insert(arguments.begin(), edit.objects.begin(), edit.objects.end());
    append(plan.flags.link, edit.flags);
    matched.push_back(edit.program);
  }
  return matched;
}

}  // namespace pgokit::builder
