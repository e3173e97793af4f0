#include "train/identity.hpp"

#include "config/placeholders.hpp"
#include "runner/subject.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace pgokit::train {
namespace {

// Everything that decides what a workload does, with its placeholders.
Command words_of(const Workload& workload) {
  Command words = workload.command;
  words.push_back(workload.stdin_file);
  for (const auto& [name, value] : workload.env) append(words, {name, value});
  append(words, workload.setup);
  if (workload.server) append(words, workload.server->command);
  return words;
}

Values values_of(const Project& project, const Configuration& configuration) {
  return runner::placeholder_values(
      project, configuration, {.build = "{build}", .program = "{program}", .folder = "{slot}"});
}

}  // namespace

const std::string& WorkIdentifier::content_of(const fs::path& directory, const std::string& name) {
  const auto [entry, is_new] = contents_.try_emplace(directory / name);
  if (!is_new) return entry->second;
  std::error_code no_such_name;
  const fs::path path = fs::canonical(directory / name, no_such_name);
  // A folder such as "." or "/tmp" is a place to work in, not an input.
  const bool is_data_folder = fs::is_directory(path) && is_inside(path, directory) &&
                              path != directory && path != project_.root && path != project_.source;
  if ((fs::is_regular_file(path) || is_data_folder) && ::access(path.c_str(), R_OK) == 0) {
    entry->second = digest_of_path(path);
  }
  return entry->second;
}

std::string WorkIdentifier::by_content(std::string word, const fs::path& directory,
                                       const Values& values, std::vector<std::string>& inputs) {
  // A name can be the whole word, a value within it, or a piece of an option or a shell line.
  std::vector<std::string> names = {word};
  append(names, map_to_vector(values, &Values::value_type::second));
  for (const std::string_view piece : split(word, " \t\n=,:;<>|&()'\"@")) names.emplace_back(piece);
  for (const std::string& name : names) {
    if (name.empty() || !contains(word, name) || content_of(directory, name).empty()) continue;
    inputs.push_back(content_of(directory, name));
    word = replace_all(word, name, inputs.back());
  }
  return word;
}

WorkIdentity WorkIdentifier::identify(const Configuration& configuration) {
  const Values values = values_of(project_, configuration);
  WorkIdentity identity;
  Digest command;
  Digest work;
  Command words = config::expand(words_of(*configuration.workload), values);
  words.push_back(configuration.harness_case);
  for (const std::string& word : words) {
    command.add("word", replace_all(word, project_.source.string(), "{source}"));
    work.add("word", by_content(word, configuration.workload->directory, values, identity.inputs));
  }
  identity.command = command.hex();
  identity.work = work.hex();
  return identity;
}

std::vector<std::string> WorkIdentifier::own_inputs(const Configuration& configuration) {
  const Values values = values_of(project_, configuration);
  std::vector<std::string> inputs;
  for (const std::string& word : words_of(*configuration.workload)) {
    if (config::expand(word, configuration.inputs) == word) continue;
    by_content(config::expand(word, values), configuration.workload->directory, values, inputs);
  }
  return inputs;
}

TrainedWork::TrainedWork(const Project& project, const std::vector<Contribution>& contributions)
    : identifier_(project) {
  for (const Contribution& contribution : contributions) {
    const WorkIdentity& identity = contribution.identity;
    digests_.insert({identity.command, identity.work});
    digests_.insert(identity.inputs.begin(), identity.inputs.end());
  }
}

bool TrainedWork::is_held_out(const Configuration& configuration) {
  // Even a cell that training skipped is one that the search may have chosen on.
  if (!configuration.workload->train && !configuration.workload->eval) return false;
  const auto was_trained = [&](const std::string& digest) { return digests_.contains(digest); };
  const WorkIdentity identity = identifier_.identify(configuration);
  if (was_trained(identity.command) || was_trained(identity.work)) return false;
  const auto inputs = identifier_.own_inputs(configuration);
  return inputs.empty() || !std::ranges::all_of(inputs, was_trained);
}

}  // namespace pgokit::train
