#include "train/profile_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <chrono>

#include "model/json.hpp"
#include "process/environment.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/packed.hpp"
#include "support/processor.hpp"
#include "support/text.hpp"
#include "train/identity.hpp"

namespace pgokit::process {
PGOKIT_JSON(Input, path, aspect, state, stamp)
}  // namespace pgokit::process

namespace pgokit::train {

PGOKIT_JSON(Footprint, inputs, left, rewritten, unknown)
PGOKIT_JSON(Escalation, counting, reason)

namespace {

constexpr const char* run_kind = "training-4";  // the number is that of Entry's format
constexpr const char* profile_kind = "counts";
constexpr const char* mark_kind = "unfinished-training";
constexpr std::string_view field_end{"\0", 1};  // in a mark
constexpr std::chrono::days longest_pause{7};

struct Entry {
  std::map<std::string, std::string> circumstances;
  Footprint footprint;
  bool can_be_watched = true;
  std::string training;  // these two are set unless the run is repeatable
  std::string named_inputs;

  std::string profile;  // its digest and extension
  uint64_t count = 0;
  std::vector<FunctionShare> hot_functions;
  std::vector<uint32_t> sketch_counters;
  std::vector<float> sketch_shares;
  std::optional<Escalation> escalation;
  bool had_foreign_files = false;
  bool left_strays = false;
};
PGOKIT_JSON(Entry, circumstances, footprint, can_be_watched, training, named_inputs, profile, count,
            hot_functions, sketch_counters, sketch_shares, escalation, had_foreign_files,
            left_strays)

// MessagePack, because paths need not be UTF-8.
std::optional<Entry> read_entry(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  try {
    return read_packed(file).get<Entry>();
  } catch (const Json::exception&) {
    return std::nullopt;  // a power cut can leave it empty
  }
}

std::string name_for(const fs::path& profile) {
  return digest_of_path(profile) + profile.extension().string();
}

// Programs choose their code by the processor's features, and their threads by its cores.
std::string processor() {
  return fmt::format("{} {}", processor_features(), usable_cores().size());
}

std::string digest_of(std::string_view text) { return Digest().add("text", text).hex(); }

// The first name that only one of them has, or that they give different values.
std::string first_difference(const std::map<std::string, std::string>& one,
                             const std::map<std::string, std::string>& other) {
  const auto [left, right] = std::ranges::mismatch(one, other);
  if (left == one.end()) return right == other.end() ? "" : right->first;
  return right == other.end() ? left->first : std::min(left->first, right->first);
}

}  // namespace

ProfileCache::ProfileCache(const Project& project, const toolchain::Toolchain& toolchain,
                           const TrainingRequest& request)
    : project_(project), request_(request), cache_(request.cache) {
  const runner::Subject& subject = request.instrumented;
  Digest build;
  build.add("compiler", toolchain.compilers().id.text())
      .add("counters", Json(request.counting).dump())
      .add("lenient", request.lenient ? "yes" : "no")
      .add("place", shell_line({subject.build, subject.program}))
      .add("contents", contents_of(subject, files_));
  build_ = build.hex();

  circumstances_ = {{"the processor", digest_of(processor())},
                    {"the user", std::to_string(::geteuid())},
                    {"protect_untrained", project.train.protect_untrained ? "yes" : "no"}};
  for (const auto& [name, value] : process::lasting_environment())
    circumstances_["$" + name] = digest_of(value);

  training_ = training_to_resume();
}

// Empty if there is none.
std::string ProfileCache::training_to_resume() const {
  const fs::path mark = unfinished_mark();
  if (!fs::exists(mark) ||
      fs::file_time_type::clock::now() - fs::last_write_time(mark) > longest_pause)
    return {};
  const std::string text = read_file(mark);
  const auto fields = split(text, field_end);
  const auto was_edited = [cut_short = time_of_change(mark)](std::string_view file) {
    return time_of_change(file) > cut_short;
  };
  if (fields.empty() || std::any_of(fields.begin() + 1, fields.end(), was_edited)) return {};
  return std::string(fields.front());
}

fs::path ProfileCache::unfinished_mark() const {
  return request_.cache / mark_kind / digest_of(build_ + request_.folder.native());
}

void ProfileCache::begin() {
  if (!training_.empty()) return;
  training_ = cache_.draft().filename();
  cache_.keep_bytes(training_, mark_kind, unfinished_mark().filename());
}

void ProfileCache::end() const { fs::remove(unfinished_mark()); }

std::string ProfileCache::key_of(const Configuration& configuration) const {
  // Training and held-out inputs share a name.
  Digest key;
  key.add("build", build_).add("name", configuration.name);
  for (const auto& [name, value] : configuration.inputs) key.add(name, value);
  return key.hex();
}

std::string ProfileCache::work_of(const Configuration& configuration) const {
  const Workload& workload = *configuration.workload;
  const Server server = workload.server.value_or(Server());
  return digest_of(packed(
      {workload.command, workload.directory, workload.stdin_file, workload.env, workload.setup,
       workload.teardown, workload.check, workload.outputs, workload.exit_status, server.command,
       server.ready_command, server.ready_text, configuration.cell, configuration.harness,
       configuration.harness_case, project_.source, request_.instrumented.command}));
}

// What can be told of its inputs without watching.
std::string ProfileCache::named_inputs(const Configuration& configuration) const {
  return WorkIdentifier(project_).identify(configuration).work;
}

std::string ProfileCache::shown(const std::string& text) const {
  return replace_all(text, project_.root.native() + "/", "");
}

std::string ProfileCache::why_not_to_resume(const Footprint& footprint,
                                            const std::string& training) const {
  const bool is_resuming = training == training_;
  if (!footprint.unknown.empty() && !(is_resuming && request_.resume)) {
    return "its inputs cannot be known: " + footprint.unknown +
           (is_resuming ? " (--resume keeps its last run)" : "");
  }
  if (footprint.rewritten.empty() || is_resuming) return {};
  return "it changes " + footprint.rewritten.front() + ", which it also reads";
}

ProfileCache::Lookup ProfileCache::look_up(const Configuration& configuration) {
  const auto entry = read_entry(request_.cache / run_kind / key_of(configuration));
  if (!entry) return {.why_not = "it has not been trained with this build"};
  auto circumstances = circumstances_;
  circumstances["its workload"] = work_of(configuration);
  if (const auto name = first_difference(entry->circumstances, circumstances); !name.empty())
    return {.why_not = name + " changed"};

  const auto miss = [&](const std::string& reason) {
    return Lookup{.why_not = shown(reason),
                  .hindrance = entry->can_be_watched ? "" : entry->footprint.unknown};
  };
  const Footprint& footprint = entry->footprint;
  if (const auto why = why_not_to_resume(footprint, entry->training); !why.empty())
    return miss(why);
  for (const Input& input : footprint.inputs) {
    if (files_.still_holds(input)) continue;
    if (input.aspect == Input::Aspect::listing)
      return miss("the names in " + input.path + " changed");
    if (input.state.empty()) return miss(input.path + " appeared");
    return miss(input.path + (process::stamp_of(input.path).empty() ? " is gone" : " changed"));
  }
  // Another workload, or the user, may need what it makes.
  for (const auto& [path, stamp] : footprint.left) {
    if (!stamp.empty() && process::stamp_of(path).empty())
      return miss(path + ", which it writes, is gone");
  }
  if (!entry->named_inputs.empty() && entry->named_inputs != named_inputs(configuration))
    return miss("a file that it names changed");

  RunOutcome outcome{{configuration,
                      configuration.workload->weight,
                      {},
                      entry->count,
                      entry->hot_functions,
                      {entry->sketch_counters, entry->sketch_shares},
                      files_read_by(project_, configuration, footprint, files_)},
                     entry->escalation,
                     entry->had_foreign_files,
                     entry->left_strays};
  if (!entry->profile.empty()) {
    outcome.profile.file = request_.cache / profile_kind / entry->profile;
    if (name_for(outcome.profile.file) != entry->profile)
      return miss("its profile is no longer in the cache");
  }
  return {.outcome = std::move(outcome), .left = footprint.left};
}

void ProfileCache::mark_used(const RunOutcome& outcome) const {
  cache_.find(run_kind, key_of(outcome.profile.configuration));
  if (!outcome.profile.file.empty()) cache_.find(profile_kind, outcome.profile.file.filename());
}

Footprint ProfileCache::last_footprint(const Configuration& configuration) const {
  const auto entry = read_entry(request_.cache / run_kind / key_of(configuration));
  return entry ? entry->footprint : Footprint{.unknown = "it has not been watched"};
}

std::vector<fs::path> ProfileCache::own_folders() const {
  return {request_.folder, request_.fallback_counts, fs::weakly_canonical(request_.folder),
          fs::weakly_canonical(request_.fallback_counts)};
}

Footprint ProfileCache::keep(RunOutcome& outcome, const std::vector<process::Access>& accesses) {
  ConfigurationProfile& profile = outcome.profile;
  Entry entry{.circumstances = circumstances_,
              .footprint = footprint_of(accesses, own_folders(), files_),
              .can_be_watched = !is_unfit_to_watch(accesses),
              .count = profile.count,
              .hot_functions = profile.hot_functions,
              .sketch_counters = profile.sketch.counters(),
              .sketch_shares = profile.sketch.shares(),
              .escalation = outcome.escalation,
              .had_foreign_files = outcome.had_foreign_files,
              .left_strays = outcome.left_strays};
  entry.circumstances["its workload"] = work_of(profile.configuration);
  profile.files_read = files_read_by(project_, profile.configuration, entry.footprint, files_);
  if (!entry.footprint.is_repeatable()) {
    entry.training = training_;
    entry.named_inputs = named_inputs(profile.configuration);
    const fs::path mark = unfinished_mark();
    for (const std::string& file : entry.footprint.rewritten)
      write_all(open_file(mark, O_WRONLY | O_APPEND), std::string(field_end) + file, mark);
  }
  if (!profile.file.empty()) {
    entry.profile = name_for(profile.file);
    // An equal one may be in use, or on its way in.
    const std::lock_guard lock(keeping_);
    const auto kept = cache_.find(profile_kind, entry.profile);
    profile.file = kept && name_for(*kept) == entry.profile
                       ? *kept
                       : cache_.keep(profile.file, profile_kind, entry.profile);
  }
  cache_.keep_bytes(packed(entry), run_kind, key_of(profile.configuration));
  return std::move(entry.footprint);
}

std::vector<std::string> why_train_again(const Project& project,
                                         const toolchain::Toolchain& toolchain,
                                         const std::vector<Configuration>& configurations,
                                         const TrainingRequest& request) {
  ProfileCache cache(project, toolchain, request);
  return map_to_vector(configurations,
                       [&](const Configuration& each) { return cache.look_up(each).why_not; });
}

}  // namespace pgokit::train
