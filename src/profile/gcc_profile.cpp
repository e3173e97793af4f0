#include "profile/gcc_profile.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MD5.h>

#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pgokit::profile {
namespace {

constexpr const char* names_file = "functions.json";
// Higher ids are hashes of names, which the compiler does not report; see builder/gcc_thunks.hpp.
constexpr uint32_t highest_function_number = 1 << 22;

// GCC flattens an object's path into a name, in which '#' stands for '/' and '^' for "..". Either
// may also stand for itself. Empty if there are no such notes.
fs::path find_notes(const fs::path& folder, const std::string& name) {
  if (fs::exists(folder / name)) return folder / name;
  for (size_t at = name.find('#'); at != std::string::npos; at = name.find('#', at + 1)) {
    const std::string part = name.substr(0, at);
    const fs::path inner = folder / (part == "^" ? ".." : part);
    if (!fs::is_directory(inner)) continue;
    if (fs::path notes = find_notes(inner, name.substr(at + 1)); !notes.empty()) return notes;
  }
  return {};
}

// Build systems differ in what they put for a slash, a dot or a space.
std::string without_punctuation(std::string text) {
  std::ranges::replace_if(text, [](unsigned char each) { return std::isalnum(each) == 0; }, '_');
  return text;
}

// CMake and Meson name an object after its source's absolute path, if that is outside their folder.
bool has_absolute_path(const std::string& object, const Notes& notes) {
  return std::ranges::any_of(notes.folders, [&](fs::path folder) {
    constexpr int root_and_two_names = 3;
    while (std::distance(folder.begin(), folder.end()) > root_and_two_names)
      folder = folder.parent_path();
    return contains(without_punctuation(object), without_punctuation(folder.string() + "/"));
  });
}

}  // namespace

std::string nameless_counts(fs::path object) {
  const auto digest =
      llvm::MD5::hash(llvm::arrayRefFromStringRef(object.replace_extension().native()));
  return "outside-" + digest.digest().str().str();
}

void GccProfile::add_raw(const fs::path& file, const fs::path& build) {
  const std::string object = file.filename();
  std::string& stored = stored_names_[object];
  if (stored.empty()) {
    const fs::path gcno = find_notes(build, fs::path(object).replace_extension(".gcno"));
    if (gcno.empty()) {
      throw Failure(ErrorCode::bad_profile,
                    "the compiler's notes on " + object + " are not in " + build.string(),
                    "Let the build keep its .gcno files where the compiler writes them.");
    }
    Notes notes = read_notes(gcno);
    stored = has_absolute_path(object, notes)
                 ? nameless_counts(gcno.lexically_relative(build)) + ".gcda"
                 : object;
    names_[stored] = std::move(notes.functions);
  }
  objects_[stored].add(Gcda(file), 1);
}

void GccProfile::add(const fs::path& folder, uint64_t multiplier) {
  const Json names = Json::parse(read_file(folder / names_file));
  for (const auto& [object, functions] : names.items()) {
    objects_[object].add(Gcda(folder / fs::path(object).filename()), multiplier);
    if (!names_.contains(object)) functions.get_to(names_[object]);
  }
}

void GccProfile::remove(const std::set<std::string>& functions) {
  for (auto& [object, gcda] : objects_) {
    for (const auto& [id, name] : names_.at(object)) {
      if (functions.contains(name)) gcda.remove(id);
    }
  }
}

void GccProfile::write(const fs::path& folder) {
  uint64_t largest = 0;
  for (const Function& function : counts().functions)
    largest = std::max(largest, std::ranges::max(function.counts));
  make_empty_directory(folder);
  for (auto& [object, gcda] : objects_) {
    gcda.set_summary(largest);
    write_file(folder / object, gcda.bytes());
  }
  write_file(folder / names_file, json_text(names_, -1));
}

Profile GccProfile::counts() const {
  Profile profile;
  for (const auto& [object, gcda] : objects_) {
    const auto& names = names_.at(object);
    const bool is_by_name = !names.empty() && names.rbegin()->first > highest_function_number;
    for (const auto& [id, function] : gcda.functions()) {
      const auto arcs = function.counters.find(0);
      if (arcs == function.counters.end() || !names.contains(id)) continue;
      if (is_thunk(names.at(id))) continue;  // GCC reads its counts without saying so
      // The compiler checks the control flow itself, and reports the function by name and id.
      Function counted{
          names.at(id), is_by_name ? 0 : id, {arcs->second.begin(), arcs->second.end()}};
      if (counted.weight() > 0) profile.functions.push_back(std::move(counted));
    }
  }
  return profile;
}

}  // namespace pgokit::profile
