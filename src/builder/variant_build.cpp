#include "builder/variant_build.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "builder/build_systems.hpp"
#include "builder/finishing.hpp"
#include "builder/header_search.hpp"
#include "builder/wrapper_scripts.hpp"
#include "model/json.hpp"
#include "process/environment.hpp"
#include "support/cache.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "toolchain/runtime_objects.hpp"

namespace pgokit::builder {
namespace {

constexpr const char* source_field = "the source";
constexpr const char* compiler_field = "the compiler";
constexpr const char* profile_field = "the profile";
constexpr const char* pgokit_field = "pgokit";

// Files of a build area.
constexpr const char* stamp_file = "stamp.json";
constexpr const char* unfinished_file = "unfinished";  // the stamp, while a build is under way
constexpr const char* inputs_file = "inputs.msgpack";
constexpr const char* last_command_file = "last-command";
constexpr const char* unbounded_file = "unbounded";

// Without the profile's folder, so that a build survives the profile's move into the store.
std::string flags_text(const BuildRequest& request) {
  const Recipe& recipe = request.recipe;
  const WrapperPlan& plan = request.plan;
  std::string text = json_text(
      {plan.flags, plan.compile_edits, plan.link_edits, recipe.layout_seed, recipe.is_only_timed});
  for (const LinkEdit& edit : plan.link_edits) {
    for (const fs::path& object : edit.objects) text += digest_of_path(object);
  }
  return recipe.uses_profile()
             ? replace_all(text, recipe.trained.profile.parent_path().string(), "")
             : text;
}

BuildPlaces places_of(const Project& project, const BuildRequest& request, const BuildArea& area,
                      const Builder& builder) {
  BuildPlaces places{
      .root = project.root, .source = project.source, .build = fs::weakly_canonical(area.build())};
  for (const fs::path& place : {area.folder().parent_path().parent_path(), request.scratch,
                                project.profiles, project.file}) {
    if (place.empty() || is_inside(project.root, place)) continue;
    append(places.ours, {place, fs::weakly_canonical(place)});
  }
  for (const fs::directory_entry& entry : builder.copied_entries())
    places.copied[entry.path()] = process::stamp_of(entry);
  if (!places.copied.empty()) places.copied[project.source] = process::stamp_of(project.source);
  return places;
}

// Each stamp has the time of the file's last change of any kind, which nothing can set back.
std::string state_of_copied_files(const BuildPlaces& places) {
  Digest digest;
  for (const auto& [path, stamp] : places.copied) {
    if (process::is_file_stamp(stamp)) digest.add(path, stamp);
  }
  return digest.hex();
}

// The wrapper leaves a record of each call, so one that appeared unseen shows a compiler that did.
bool has_unseen_calls(const BuildArea& area, const BuildWatch& watch) {
  std::set<std::string> records;
  for (const fs::path& file : record_files(area.folder())) {
    if (fs::last_write_time(file) > watch.start()) records.insert(file);
  }
  return !watch.untouched(std::move(records)).empty();
}

}  // namespace

VariantBuild::VariantBuild(const Project& project, BuildRequest request)
    : request_(std::move(request)),

      area_(request_.folder, request_.recipe) {
  const BuildSettings& settings = request_.settings;
  const toolchain::Compilers& compilers = request_.compilers;
  const int jobs = request_.plan.jobs;

  Environment env = wrapper_environment(area_.folder(), compilers);
  env["PGOKIT_BUILD"] = "1";               // tells the CMake module to leave the flags to us
  env.merge(toolchain::discard_counts());  // of generators that the build runs
  env.insert(request_.plan.flags.env.begin(), request_.plan.flags.env.end());
  env["MAKEFLAGS"] = fmt::format("-j{}", jobs);
  builder_ =
      system_of(settings).builder({project, settings, area_.link().filename(), area_.build(), env,
                                   request_.log, jobs, compilers.rust ? compilers.rust->host : ""});

  places_ = places_of(project, request_, area_, *builder_);

  stamp_ = {{compiler_field, toolchain::fingerprint(compilers)},
            {"the build settings", shell_line({settings.system, settings.subdir}) +
                                       shell_line(settings.args) + shell_line(settings.command)},
            {"the project's place", shell_line({project.source, area_.folder().parent_path()})},
            {source_field, state_of_copied_files(places_)},
            {pgokit_field, toolchain::version_of(installed_file("pgokit-cc")) +
                               digest_of_path(installed_file("counts.c"))}};
  for (const auto& [name, value] : process::lasting_environment()) {
    // The build sees ours in place of these.
    if (name != "CC" && name != "CXX" && name != "MAKEFLAGS") stamp_["$" + name] = "=" + value;
  }
  configuration_ = Digest().add("stamp", json_text(stamp_)).hex();

  const Recipe& recipe = request_.recipe;
  stamp_.insert(
      {{"the variant's flags", flags_text(request_)},
       {profile_field, recipe.uses_profile() ? digest_of_path(recipe.trained.profile) : ""}});
  for (auto& [field, value] : stamp_) value = value.empty() ? "" : Digest().add(field, value).hex();
}

bool VariantBuild::tracks_changes() const { return places_.copied.empty(); }

BuildInputs VariantBuild::inputs_in(const fs::path& area) const {
  return {area / inputs_file, places_};
}

VariantBuild::Staleness VariantBuild::staleness(const BuildInputs& inputs) const {
  const bool is_built = fs::exists(area_.folder() / stamp_file) && fs::exists(area_.build());
  // Otherwise the last build under the same name shows what is new.
  const fs::path file = (is_built ? area_.folder() : area_.linked_folder()) / stamp_file;
  if (!fs::exists(file)) return {"it has not been built"};
  if (inputs.has_expired(request_.scratch))
    return {"what its build reads or writes is not all known"};

  std::vector<std::string> changed;
  auto earlier = Json::parse(read_file(file)).get<std::map<std::string, std::string>>();
  for (const auto& [field, value] : stamp_) {
    if (earlier[field] != value) changed.push_back(field);
    earlier.erase(field);
  }
  for (const auto& [field, value] : earlier) changed.push_back(field);
  if (!changed.empty()) return {some_of(changed) + " changed"};
  if (!is_built) return {"it has not been built"};

  // A build system that configures again keeps the old values of options, unlike a new folder.
  BuildInputs::Changes changes = inputs.changes();
  if (!changes.others.empty()) return {some_of(changes.others) + " changed"};
  return {std::nullopt, std::move(changes.edited)};
}

std::optional<std::string> VariantBuild::why_afresh() const {
  return staleness(inputs_in(area_.folder())).why_afresh;
}

std::vector<fs::path> VariantBuild::changed_sources() const {
  std::set<fs::path> changed;
  for (const std::string& file : inputs_in(area_.folder()).changes().edited)
    changed.insert(fs::weakly_canonical(file));
  return {changed.begin(), changed.end()};
}

std::vector<std::string> VariantBuild::changes_since_built() const {
  std::vector<fs::path> records;
  std::error_code absent;
  for (const fs::path& area : fs::directory_iterator(area_.folder().parent_path(), absent))
    records.push_back(area / inputs_file);
  return inputs_in(area_.folder()).sure_changes(records);
}

void VariantBuild::configure() const {
  install_wrappers(area_.folder(), request_.compilers);
  BuildWatch watch;
  builder_->configure(watch);
  BuildInputs inputs = inputs_in(area_.folder());
  inputs.add(watch, BuildStep::configure, request_.scratch);
  if (builder_->is_unbounded()) {
    write_file(area_.folder() / unbounded_file, "");
    inputs.expire_after(request_.scratch);
  }
  inputs.save();
}

// Configuring may also write to the source, so only its latest result is good for a copy.
void VariantBuild::start_afresh() const {
  const Json flags = {{"variant", area_.link().filename()}, {"flags", request_.plan.flags}};
  const fs::path journal = request_.log.parent_path() / "builds.jsonl";
  write_all(open_file(journal, O_WRONLY | O_CREAT | O_APPEND), json_text(flags, -1), journal);

  area_.make_empty();
  if (!builder_->configures_apart()) return configure();
  const fs::path configured = area_.folder().parent_path() / "configured" / configuration_;
  const Descriptor turn = lock_file(request_.scratch / "configuring");
  if (fs::exists(configured)) {
    const BuildInputs inputs = inputs_in(configured);
    if (!inputs.has_expired(request_.scratch) && inputs.changes().empty())
      return area_.copy_from(configured);
  }
  // In one move, so that no part is left to pass for the whole.
  if (fs::exists(configured.parent_path()))
    fs::rename(configured.parent_path(), Cache(request_.scratch).draft());
  configure();
  area_.copy_to(configured);
}

void VariantBuild::publish_plan() const {
  const toolchain::Compilers& compilers = request_.compilers;
  const Recipe& recipe = request_.recipe;
  WrapperPlan plan = request_.plan;
  plan.only_below = builder_->shipped_folder();
  for (std::string& word : plan.flags.compile) {
    if (!word.ends_with("={build}")) continue;
    word = replace_all(word, "{build}", area_.build().string());
    plan.relative_to = area_.build();
  }
  add_link_flags(compilers,
                 build_runtime_objects(compilers, recipe, area_.folder(), request_.fallback_counts),
                 plan.flags);
  if (recipe.layout_seed != 0)
    plan.link_edits.push_back({"*", {}, {build_padding(compilers, recipe, area_.folder())}});
  if (toolchain::does_only_as_told(compilers)) plan.cache = request_.cache;
  plan.compiler_digest = stamp_.at(compiler_field) + stamp_.at(pgokit_field);
  plan.profile = recipe.trained.profile;
  plan.profile_digest = stamp_.at(profile_field);
  plan.shares_front_end = compilers.c_id.family == "clang" && compilers.by_name.empty();
  plan.is_only_timed = recipe.is_only_timed;
  write_plan(area_.folder(), plan);
  forget_header_searches(area_.folder());
}

void VariantBuild::check_program(const fs::path& program) const {
  if (fs::is_regular_file(program)) return;
  std::vector<std::string> built;
  for (const fs::path& file : files_below(request_.folder)) {
    if (::access(file.c_str(), X_OK) == 0 && !contains(file.string(), "/CMakeFiles/")) {
      built.push_back(file.lexically_relative(request_.folder));
    }
  }
  throw Failure(
      ErrorCode::no_program, "the build did not make " + program.string(),
      "Correct 'program' or 'targets' in [build]. " + suggest(request_.settings.program, built));
}

fs::path VariantBuild::program() const {
  if (request_.settings.program.empty()) return {};
  return area_.as_linked(builder_->program().lexically_normal().string());
}

// The stamp is in place only while the record of inputs is whole, so a build that is killed starts
// afresh. One that fails is picked up, if its build system tracks changes.
bool VariantBuild::compile(BuildInputs inputs, const std::set<std::string>& edited) const {
  const fs::path stamp = area_.folder() / stamp_file;
  const fs::path unfinished = area_.folder() / unfinished_file;
  fs::remove(area_.folder() / last_command_file);
  if (fs::exists(stamp)) {
    fs::rename(stamp, unfinished);
  } else {
    write_atomically(unfinished, json_text(stamp_));
  }
  publish_plan();
  const Descriptor alone = fs::exists(area_.folder() / unbounded_file)
                               ? lock_file(request_.scratch / "unbounded")
                               : Descriptor();
  BuildWatch watch;
  const auto conclude = [&] {
    if (has_unseen_calls(area_, watch)) watch.note_gap();
    inputs.add(watch, BuildStep::compile, request_.scratch);
    inputs.save();
    fs::rename(unfinished, stamp);
  };
  try {
    builder_->compile(watch);
  } catch (...) {
    if (tracks_changes() && !is_disk_full(area_.folder())) conclude();
    throw;
  }
  conclude();
  return watch.untouched(edited).empty();
}

void VariantBuild::bring_up_to_date() const {
  const fs::path last_command = area_.folder() / last_command_file;
  const std::string command =
      shell_line({request_.scratch}) + shell_line(request_.settings.targets);
  BuildInputs inputs = inputs_in(area_.folder());
  const auto [why, edited] = staleness(inputs);
  bool is_done = false;
  if (!why) {
    area_.make_link();
    Finishing(area_).undo();
    if (edited.empty() && fs::exists(last_command) && read_file(last_command) == command) return;
    is_done = compile(std::move(inputs), edited);
  }
  if (!is_done) {
    start_afresh();
    area_.make_link();
    compile(inputs_in(area_.folder()), {});
  }
  write_file(last_command, command);
}

Built VariantBuild::run() const {
  // It may be built ahead of need.
  const Descriptor turn = lock_file(request_.scratch / area_.id());
  fs::create_directories(request_.log.parent_path());
  bring_up_to_date();

  Built built{area_, program(), read_records(area_.folder(), tracks_changes())};
  for (CallRecord& call : built.records.calls) {
    call.output = area_.as_linked(call.output.string());
    for (std::string& word : call.arguments) word = area_.as_linked(word);
  }
  if (!built.program.empty()) check_program(built.program);
  if (built.records.compiles == 0 &&
      !(request_.plan.flags.compile.empty() && request_.plan.flags.rust.empty())) {
    throw Failure(ErrorCode::compiler_bypassed,
                  "the build compiled nothing through pgokit's compiler wrapper, so the variant " +
                      request_.folder.filename().string() + " has none of its flags",
                  "Let the build use $CC and $CXX, or cc and c++ from PATH. A toolchain file or "
                  "Makefile may name a compiler by its full path. The log is " +
                      request_.log.string());
  }
  if (request_.recipe.instrument && !request_.compilers.rust && !built.program.empty() &&
      std::ranges::none_of(built.records.calls, &CallRecord::links)) {
    throw Failure(
        ErrorCode::compiler_bypassed,
        "the build linked nothing with a C library through pgokit's compiler wrapper, so " +
            request_.settings.program + " cannot write its counts",
        "Let the build link with $CC or $CXX, and without -nostdlib. The log is " +
            request_.log.string());
  }
  return built;
}

}  // namespace pgokit::builder
