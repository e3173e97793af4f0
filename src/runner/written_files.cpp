#include "runner/written_files.hpp"

#include "store/workspace.hpp"
#include "support/collections.hpp"

namespace pgokit::runner {
namespace {

using Kind = process::Access::Kind;

constexpr std::string_view in_build = "{build}/";
constexpr std::chrono::seconds coarsest_file_clock{2};

bool is_plain_file(const fs::path& path) {
  std::error_code gone;
  return fs::is_regular_file(fs::symlink_status(path, gone));
}

// Empty if there is nothing.
fs::path real_path(const fs::path& path) {
  std::error_code absent;
  return fs::canonical(path, absent);
}

}  // namespace

WrittenFiles::WrittenFiles(const Project& project, const Subject& subject, OtherFiles* others)
    : subject_(subject), others_(others), scratch_(subject.folder / "scratch") {
  if (others == nullptr) return;
  our_folders_ = {real_path(store::Workspace(project.root).folder()), real_path(subject.folder)};
  // A prebuilt program's folder may be the whole project, which every subject shares.
  const fs::path build = real_path(subject.build);
  if (!is_inside(real_path(project.root), build)) real_build_ = build;
}

WrittenFiles::~WrittenFiles() {
  for (const auto& [file, before] : before_) {
    std::error_code gone;
    if (before.true_time && !was_written(file)) fs::last_write_time(file, *before.true_time, gone);
  }
}

// A file that is written twice within one tick of its file system's clock can keep its stamp. It
// may be the user's own, so it is not removed, only dated a little earlier than any new write.
void WrittenFiles::remember(const fs::path& file_or_folder) {
  for (const fs::path& file : files_below(file_or_folder)) {
    const auto [entry, is_new] = before_.try_emplace(file);
    if (!is_new) continue;
    Before& before = entry->second;
    std::error_code refused;
    const fs::file_time_type time = fs::last_write_time(file, refused);
    if (!refused && time > fs::file_time_type::clock::now() - 2 * coarsest_file_clock) {
      fs::last_write_time(file, time - std::chrono::microseconds(1), refused);
      before.true_time = time;
    }
    before.size = fs::file_size(file, refused);
    before.stamp = process::stamp_of(file);
  }
}

void WrittenFiles::remember_undeclared() {
  remember(scratch_);
  if (others_ == nullptr) return;
  for (const auto& [name, is_appended_to] : *others_) remember(path_of(name));
}

fs::path WrittenFiles::path_of(const std::string& other_file) const {
  if (!other_file.starts_with(in_build)) return other_file;
  return (real_build_.empty() ? subject_.build : real_build_) / other_file.substr(in_build.size());
}

bool WrittenFiles::was_written(const fs::path& file) const {
  const auto before = before_.find(file);
  return before == before_.end() || before->second.stamp != process::stamp_of(file);
}

std::vector<fs::path> WrittenFiles::below(const fs::path& file_or_folder) const {
  std::vector<fs::path> files = files_below(file_or_folder);
  std::erase_if(files, [&](const fs::path& file) { return !was_written(file); });
  return files;
}

void WrittenFiles::discover(const std::vector<process::Access>& writes) {
  if (others_ == nullptr) return;
  std::set<std::string> not_just_appended_to;
  for (const process::Access& access : writes) {
    if (access.kind == Kind::read || access.kind == Kind::replace)
      not_just_appended_to.insert(access.name);
  }
  for (const process::Access& access : writes) {
    // The log also has each path under its real name. A folder counts if the run put it there.
    if ((access.kind != Kind::write && access.kind != Kind::replace) ||
        (!access.state.empty() && !process::is_file_stamp(access.state)) ||
        real_path(access.name) != access.name)
      continue;
    const bool is_in_build = is_inside(access.name, real_build_);
    const auto holds_it = [&](const fs::path& folder) { return is_inside(access.name, folder); };
    if (!is_in_build && std::ranges::any_of(our_folders_, holds_it)) continue;
    for (const fs::path& file : files_below(access.name)) {
      // The log has a call whether or not it changed anything.
      if (file == access.name && process::stamp_of(file) == access.state) continue;
      const std::string name =
          is_in_build ? std::string(in_build) + file.lexically_relative(real_build_).string()
                      : file.string();
      const bool appends = file == access.name && !not_just_appended_to.contains(access.name);
      others_->try_emplace(name, appends);
      if (file == access.name && !access.state.empty())
        before_.try_emplace(file, Before{access.state, process::size_in_stamp(access.state)});
    }
  }
}

// A workload may install the program before it runs it.
bool WrittenFiles::is_copy_of_subject(const fs::path& file) const {
  const auto is_its_original = [&](const fs::path& original) {
    std::error_code absent;
    return fs::file_size(original, absent) == fs::file_size(file) &&
           MappedFile(original).bytes() == MappedFile(file).bytes();
  };
  return is_its_original(subject_.program) ||
         std::ranges::any_of(subject_.libraries, is_its_original);
}

std::vector<Output> WrittenFiles::undeclared(const std::vector<Output>& declared) const {
  std::set<fs::path> taken;
  for (const Output& output : declared) taken.insert(real_path(output.file));
  const auto counts = [&](const fs::path& file) {
    return is_plain_file(file) && was_written(file) && ::access(file.c_str(), R_OK) == 0 &&
           !taken.contains(real_path(file)) && !is_copy_of_subject(file);
  };

  std::vector<Output> outputs;
  for (const fs::path& file : files_below(scratch_)) {
    if (!counts(file)) continue;
    outputs.push_back({Output::Kind::scratch_file,
                       "{scratch}/" + file.lexically_relative(scratch_).string(), file});
  }
  if (others_ == nullptr) return outputs;
  for (const auto& [name, is_appended_to] : *others_) {
    const fs::path file = path_of(name);
    if (!counts(file)) continue;
    const auto before = before_.find(file);
    const bool has_grown =
        is_appended_to && before != before_.end() && before->second.size < fs::file_size(file);
    outputs.push_back({Output::Kind::other_file, name, file, has_grown ? before->second.size : 0});
  }
  return outputs;
}

}  // namespace pgokit::runner
