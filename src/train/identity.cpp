#include "train/identity.hpp"

#include <glob.h>

#include <climits>
#include <fstream>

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

// A name can be the whole word, a value within it, or a piece of an option or a shell line.
std::vector<std::string> names_in(const std::string& word, const Values& values) {
  std::vector<std::string> names = {word};
  append(names, map_to_vector(values, &Values::value_type::second));
  for (const std::string_view piece : split(word, " \t\n=,:;<>|&()'\"@")) names.emplace_back(piece);
  std::erase_if(names,
                [&](const std::string& name) { return name.empty() || !contains(word, name); });
  return names;
}

// What is there under a name, or what it matches as a pattern of the shell.
std::vector<fs::path> paths_named(const fs::path& directory, const std::string& name) {
  std::error_code no_such_name;
  if (fs::exists(directory / name, no_such_name)) return {directory / name};
  if (name.find_first_of("*?[") == std::string::npos) return {};
  std::string escaped;
  for (const char letter : directory.native()) {
    if (contains("*?[\\", {&letter, 1})) escaped += '\\';
    escaped += letter;
  }
  glob_t found{};
  ::glob((fs::path(escaped) / name).c_str(), 0, nullptr, &found);
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  return paths;
}

// The files and folders that its `train` or `eval` keys lead to. A folder such as "." or "/tmp" is
// a place to work in, and no input.
std::set<fs::path> own_inputs(const Project& project, const Configuration& configuration) {
  const Values values = values_of(project, configuration);
  const fs::path& directory = configuration.workload->directory;
  std::set<fs::path> paths;
  for (const std::string& word : words_of(*configuration.workload)) {
    if (config::expand(word, configuration.inputs) == word) continue;
    for (const std::string& name : names_in(config::expand(word, values), values)) {
      for (const fs::path& path : paths_named(directory, name)) {
        const fs::path real = fs::weakly_canonical(path);
        if (fs::is_regular_file(real) ||
            (fs::is_directory(real) && !is_inside(directory, real) &&
             !is_inside(project.root, real) && real != project.source && real != "/tmp"))
          paths.insert(real);
      }
    }
  }
  return paths;
}

// Not the machine's own files, nor hidden ones: those are pgo's, or settings that may be secret.
bool may_be_data(const fs::path& file, const fs::path& root) {
  for (const char* folder : {"/bin", "/sbin", "/lib", "/lib64", "/etc", "/usr/bin", "/usr/lib"}) {
    if (is_inside(file, folder) && !is_inside(file, root)) return false;
  }
  return std::ranges::none_of(file.lexically_relative(root), [](const fs::path& part) {
    return part.native().starts_with('.') && part != "..";
  });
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
  for (const std::string& name : names_in(word, values)) {
    if (!contains(word, name) || content_of(directory, name).empty()) continue;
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

std::vector<std::string> files_read_by(const Project& project, const Configuration& configuration,
                                       const Footprint& footprint, FileStates& files) {
  const fs::path root = fs::weakly_canonical(project.root);
  std::set<std::string> digests;
  for (const Input& input : footprint.inputs) {
    if (input.aspect == Input::Aspect::contents && may_be_data(input.path, root))
      digests.insert(content_digest(input));
  }
  if (!footprint.unknown.empty()) {
    for (const fs::path& path : own_inputs(project, configuration)) {
      for (const fs::path& file : files_below(path))
        digests.insert(content_digest(files.input_at(file)));
    }
  }
  digests.erase("");
  return {digests.begin(), digests.end()};
}

std::vector<WorkIdentity> identities_of(const Project& project,
                                        const std::vector<ConfigurationProfile>& profiles) {
  WorkIdentifier identifier(project);
  std::set<std::string> listed;
  return map_to_vector(profiles, [&](const ConfigurationProfile& profile) {
    WorkIdentity identity = identifier.identify(profile.configuration);
    for (const std::string& digest : profile.files_read) {
      if (listed.insert(digest).second) identity.read.push_back(digest);
    }
    return identity;
  });
}

TrainedWork::TrainedWork(const Project& project, const std::vector<Contribution>& contributions)
    : project_(project), identifier_(project) {
  for (const Contribution& contribution : contributions) {
    const WorkIdentity& identity = contribution.identity;
    digests_.insert({identity.command, identity.work});
    digests_.insert(identity.inputs.begin(), identity.inputs.end());
    digests_.insert(identity.read.begin(), identity.read.end());
  }
}

bool TrainedWork::is_trained_file(const fs::path& directory, const fs::path& file) {
  return digests_.contains(content_digest(files_.input_at(file))) ||
         digests_.contains(identifier_.content_of(directory, file));
}

bool TrainedWork::lists_only_trained_files(const fs::path& directory, const fs::path& list) {
  std::ifstream text(list);
  bool lists_any = false;
  for (std::string line(PATH_MAX, '\0'); text.getline(line.data(), PATH_MAX);) {
    const std::string_view name(line.data(), line.find('\0'));
    if (name.empty()) continue;
    std::error_code no_such_name;
    const fs::path base =
        fs::exists(directory / name, no_such_name) ? directory : list.parent_path();
    if (!fs::is_regular_file(base / name, no_such_name) || !is_trained_file(directory, base / name))
      return false;
    lists_any = true;
  }
  return lists_any && text.eof();
}

bool TrainedWork::was_trained_on(const fs::path& directory, const fs::path& path) {
  if (!fs::is_directory(path))
    return is_trained_file(directory, path) || lists_only_trained_files(directory, path);
  const std::vector<fs::path> files = files_below(path);
  const auto is_trained = [&](const fs::path& file) { return is_trained_file(directory, file); };
  return digests_.contains(identifier_.content_of(directory, path)) ||
         (!files.empty() && std::ranges::all_of(files, is_trained));
}

bool TrainedWork::is_held_out(const Configuration& configuration) {
  // Even a cell that training skipped is one that the search may have chosen on.
  if (!configuration.workload->train && !configuration.workload->eval) return false;
  const auto was_trained = [&](const std::string& digest) { return digests_.contains(digest); };
  const WorkIdentity identity = identifier_.identify(configuration);
  if (was_trained(identity.command) || was_trained(identity.work)) return false;
  const std::set<fs::path> inputs = own_inputs(project_, configuration);
  return inputs.empty() || !std::ranges::all_of(inputs, [&](const fs::path& path) {
           return was_trained_on(configuration.workload->directory, path);
         });
}

}  // namespace pgokit::train
