#include "train/footprint.hpp"

#include <algorithm>
#include <set>

#include "support/collections.hpp"
#include "support/digest.hpp"

namespace pgokit::train {
namespace {

using Kind = process::Access::Kind;
using Aspect = Input::Aspect;
using Use = process::PathUse;
using process::presence_of;
using process::stamp_of;
using process::status_at;
using process::uses_of;

bool is_in_a_listing(const fs::path& path, const std::map<std::string, Use>& uses) {
  const auto folder = uses.find(path.parent_path());
  return folder != uses.end() && folder->second.listing;
}

bool marks_gap(const process::Access& access) { return access.kind >= Kind::unseen; }

// Empty if the run talked to none but itself.
std::string why_unknown(const std::vector<process::Access>& accesses) {
  std::set<std::string> served;
  std::set<std::string> reached;
  for (const process::Access& access : accesses) {
    if (marks_gap(access)) return access.name;
    if (access.kind == Kind::serve) served.insert(access.name);
    if (access.kind == Kind::connect) reached.insert(access.name);
  }
  for (const std::string& address : reached) {
    if (!served.contains(address)) return "it connects to " + address;
  }
  return reached.empty() && !served.empty() ? "it listens at " + *served.begin() : "";
}

}  // namespace

std::string content_digest(const Input& input) {
  if (input.aspect != Aspect::contents || !input.state.starts_with("file")) return {};
  return input.state.substr(input.state.rfind(' ') + 1);
}

std::string contents_of(const runner::Subject& subject, FileStates& files) {
  Digest digest;
  digest.add("program", files.input_at(subject.program).state);
  for (const fs::path& library : subject.libraries)
    digest.add(library.filename().native(), files.input_at(library).state);
  return digest.hex();
}

Footprint footprint_of(const std::vector<process::Access>& accesses,
                       const std::vector<fs::path>& own_folders, FileStates& files) {
  Footprint footprint{.unknown = why_unknown(accesses)};
  for (const auto& [path, use] : uses_of(accesses, own_folders)) {
    const bool was_made = use.replaced && use.before->empty();
    if (use.listing && !was_made) footprint.inputs.push_back({path, Aspect::listing, *use.listing});
    if (!use.before) continue;
    const bool is_consulted = use.read || use.looked;
    if (use.read && use.before == process::channel_stamp)
      footprint.unknown = "it reads the pipe or disk " + path;

    // A file that was to be replaced, and is not, may have been read instead.
    const bool may_be_read = use.read || use.replaced;
    // The contents first: if the stamp is the same after that, they are the ones that the run saw.
    const Input input =
        may_be_read && stamp_of(path) == use.before ? files.input_at(path) : status_at(path);
    const std::string after = stamp_of(path);
    if (after == use.before) {
      if (is_consulted || (use.replaced && !after.empty())) footprint.inputs.push_back(input);
    } else if (!use.written) {
      footprint.inputs.push_back({path, Aspect::presence, changed_during_the_run});
    } else if (use.read && !use.before->empty()) {
      footprint.rewritten.push_back(path);
    } else {
      footprint.left[path] = after;
      if (is_consulted)
        footprint.inputs.push_back({path, Aspect::presence, presence_of(*use.before)});
    }
  }
  return footprint;
}

const process::Access* hindrance_in(const std::vector<process::Access>& accesses) {
  return find_by(accesses, &process::Access::kind, Kind::hindered);
}

bool is_unfit_to_watch(const std::vector<process::Access>& accesses) {
  return hindrance_in(accesses) != nullptr ||
         find_by(accesses, &process::Access::kind, Kind::too_busy) != nullptr;
}

bool left_changes(const std::vector<process::Access>& accesses,
                  const std::vector<fs::path>& own_folders) {
  // What watching hindered did not happen, so it left nothing.
  std::vector<process::Access> made = accesses;
  std::erase_if(made, [](const process::Access& each) { return each.kind == Kind::hindered; });
  const auto uses = uses_of(made, own_folders);
  return !why_unknown(made).empty() || std::ranges::any_of(uses, [&](const auto& entry) {
    const Use& use = entry.second;
    return use.written && stamp_of(entry.first) != use.before &&
           (use.read || use.looked || is_in_a_listing(entry.first, uses));
  });
}

bool missed_any(const std::vector<process::Access>& accesses,
                const std::map<std::string, std::string>& left) {
  if (std::ranges::any_of(accesses, marks_gap)) {
    return std::ranges::any_of(
        left, [](const auto& entry) { return stamp_of(entry.first) != entry.second; });
  }
  const auto uses = uses_of(accesses);
  for (const auto& [path, use] : uses) {
    const auto own = left.find(path);
    if (own != left.end() && (use.read || (use.looked && !use.written)) &&
        use.before != own->second)
      return true;
    if (!use.listing) continue;
    const std::string folder = fs::path(path) / "";
    for (auto below = left.lower_bound(folder);
         below != left.end() && below->first.starts_with(folder); ++below) {
      const auto& [file, stamp] = *below;
      if (!is_in_a_listing(file, uses)) continue;
      const auto met = uses.find(file);
      const auto before = met == uses.end() ? std::nullopt : met->second.before;
      if ((before ? *before : stamp_of(file)).empty() != stamp.empty()) return true;
    }
  }
  return false;
}

}  // namespace pgokit::train
