#include "train/footprint.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "support/collections.hpp"
#include "support/digest.hpp"

namespace pgokit::train {
namespace {

using Kind = process::Access::Kind;
using Aspect = Input::Aspect;
using process::is_file_stamp;
using process::stamp_of;

// All that one run did with one path.
struct Use {
  std::optional<std::string> before;  // its stamp
  std::optional<std::string> listing;
  bool looked = false;  // these two before it was replaced
  bool read = false;
  bool replaced = false;
  bool written = false;

  void add(const process::Access& access) {
    if (access.kind == Kind::list) {
      if (!listing) listing = access.state;
      return;
    }
    if (!before) before = access.state;
    looked |= access.kind == Kind::look && !replaced;
    read |= access.kind == Kind::read && !replaced;
    replaced |= access.kind == Kind::replace;
    written |= access.kind == Kind::replace || access.kind == Kind::write;
  }
};

std::map<std::string, Use> uses_of(const std::vector<process::Access>& accesses) {
  std::map<std::string, Use> uses;
  for (const process::Access& access : accesses) {
    if (access.kind <= Kind::replace) uses[access.name].add(access);
  }
  return uses;
}

// Empty if the run talked to none but itself.
std::string why_unknown(const std::vector<process::Access>& accesses) {
  std::set<std::string> served;
  std::set<std::string> reached;
  for (const process::Access& access : accesses) {
    if (access.kind == Kind::unseen || access.kind == Kind::hindered) return access.name;
    if (access.kind == Kind::serve) served.insert(access.name);
    if (access.kind == Kind::connect) reached.insert(access.name);
  }
  for (const std::string& address : reached) {
    if (!served.contains(address)) return "it connects to " + address;
  }
  return reached.empty() && !served.empty() ? "it listens at " + *served.begin() : "";
}

std::string presence_of(const std::string& stamp) { return is_file_stamp(stamp) ? "file" : stamp; }

// A file that changes twice within one tick of its file system's clock keeps its stamp.
bool has_settled(const struct stat& status) {
  using namespace std::chrono_literals;
  const auto changed = 1s * status.st_ctim.tv_sec + 1ns * status.st_ctim.tv_nsec;
  return std::chrono::system_clock::now().time_since_epoch() - changed >
         (status.st_ctim.tv_nsec == 0 ? 2000ms : 20ms);
}

}  // namespace

Input FileStates::input_at(const fs::path& path) {
  const std::string stamp = stamp_of(path);
  std::error_code no_link;
  Input input{.path = path, .state = presence_of(stamp) + fs::read_symlink(path, no_link).string()};
  struct stat status = {};
  if (!is_file_stamp(stamp) || ::stat(path.c_str(), &status) != 0) return input;
  input.state += fmt::format(" {:o} ", status.st_mode);
  if (::access(path.c_str(), R_OK) != 0) return input;
  if (!has_settled(status)) {
    input.state += digest_of_path(path);
    return input;
  }
  const std::lock_guard lock(mutex_);
  std::string& digest = digests_[stamp];
  if (digest.empty()) digest = digest_of_path(path);
  input.state += digest;
  if (no_link) input.stamp = stamp;
  return input;
}

bool FileStates::still_holds(const Input& input) {
  if (input.aspect == Aspect::listing) return process::listing_of(input.path) == input.state;
  const std::string stamp = stamp_of(input.path);
  if (input.aspect == Aspect::presence) return presence_of(stamp) == input.state;
  return (!stamp.empty() && stamp == input.stamp) || input_at(input.path).state == input.state;
}

std::string FileStates::contents_of(const executor::Subject& subject) {
  Digest digest;
  digest.add("program", input_at(subject.program).state);
  for (const fs::path& library : subject.libraries)
    digest.add(library.filename().native(), input_at(library).state);
  return digest.hex();
}

Footprint footprint_of(const std::vector<process::Access>& accesses,
                       const std::vector<fs::path>& own_folders, FileStates& files) {
  Footprint footprint{.unknown = why_unknown(accesses)};
  for (const auto& [path, use] : uses_of(accesses)) {
    const auto holds_it = [&](const fs::path& folder) { return is_inside(path, folder); };
    if (std::ranges::any_of(own_folders, holds_it)) continue;
    const bool was_made = use.replaced && use.before->empty();
    if (use.listing && !was_made) footprint.inputs.push_back({path, Aspect::listing, *use.listing});
    if (!use.before) continue;
    const bool is_consulted = use.read || use.looked;
    if (use.read && use.before == process::channel_stamp)
      footprint.unknown = "it reads the pipe or disk " + path;

    // The contents first: if the stamp is the same after that, they are the ones that the run saw.
    Input input = use.written && stamp_of(path) != use.before ? Input() : files.input_at(path);
    const std::string after = stamp_of(path);
    if (after == use.before) {
      // A file that was to be replaced, and is not, may have been read instead.
      if (is_consulted || (use.replaced && !after.empty())) footprint.inputs.push_back(input);
    } else if (!use.written) {
      footprint.inputs.push_back({path, Aspect::presence, "changed during the run"});
    } else if (use.read && !use.before->empty()) {
      footprint.unknown = "it changes " + path + ", which it also reads";
    } else {
      footprint.left[path] = after;
      if (is_consulted) footprint.inputs.push_back({path, Aspect::presence, presence_of(*use.before)});
    }
  }
  return footprint;
}

const process::Access* hindrance_in(const std::vector<process::Access>& accesses) {
  return find_by(accesses, &process::Access::kind, Kind::hindered);
}

bool missed_any(const std::vector<process::Access>& accesses,
                const std::map<std::string, std::string>& left) {
  if (hindrance_in(accesses) != nullptr) {
    return std::ranges::any_of(
        left, [](const auto& entry) { return stamp_of(entry.first) != entry.second; });
  }
  return std::ranges::any_of(uses_of(accesses), [&](const auto& entry) {
    const auto& [path, use] = entry;
    const auto stamp = left.find(path);
    return stamp != left.end() && (use.read || (use.looked && !use.written)) &&
           use.before != stamp->second;
  });
}

}  // namespace pgokit::train
