#include "builder/variant_build.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "builder/build_systems.hpp"
#include "builder/configure_inputs.hpp"
#include "builder/finishing.hpp"
#include "builder/source_inputs.hpp"
#include "builder/wrapper_scripts.hpp"
#include "model/json.hpp"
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
constexpr const char* configure_inputs_file = "configure-inputs";
constexpr const char* last_command_file = "last-command";
constexpr const char* unbounded_file = "unbounded";  // names the command that configured it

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

std::string build_environment() {
  Command settings;
  for (const char* name :
       {"CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CPATH", "LIBRARY_PATH", "PKG_CONFIG_PATH",
        "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS"}) {
    settings.push_back(environment_value(name));
  }
  return shell_line(settings);
}

// `configured` is a build area, or its copy.
std::vector<std::string> changed_since_configuring(const fs::path& source,
                                                   const fs::path& configured) {
  const fs::path record = configured / configure_inputs_file;
  return fs::exists(record) ? changed_configure_inputs(source, record) : std::vector<std::string>();
}

bool has_expired(const fs::path& configured, const fs::path& command) {
  return fs::exists(configured / unbounded_file) &&
         read_file(configured / unbounded_file) != command;
}

}  // namespace

VariantBuild::VariantBuild(const Project& project, BuildRequest request)
    : request_(std::move(request)),
      source_(project.source),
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

  stamp_ = {{compiler_field, toolchain::fingerprint(compilers)},
            {"the build settings", shell_line({settings.system, settings.subdir}) +
                                       shell_line(settings.args) + shell_line(settings.command) +
                                       builder_->settings_state()},
            {"the project's place", shell_line({project.source, area_.folder().parent_path()})},
            {"the flags in the environment", build_environment()},
            {pgokit_field, toolchain::version_of(installed_file("pgokit-cc")) +
                               digest_of_path(installed_file("counts.c"))}};
  configuration_ = Digest().add("stamp", json_text(stamp_)).hex();

  const Recipe& recipe = request_.recipe;
  stamp_.insert(
      {{"the variant's flags", flags_text(request_)},
       {profile_field, recipe.uses_profile() ? digest_of_path(recipe.trained.profile) : ""},
       {source_field, builder_->source_state()}});
  for (auto& [field, value] : stamp_) value = value.empty() ? "" : Digest().add(field, value).hex();
}

bool VariantBuild::tracks_changes() const { return stamp_.at(source_field).empty(); }

std::optional<std::string> VariantBuild::why_afresh() const {
  const bool is_built = fs::exists(area_.folder() / stamp_file) && fs::exists(area_.build());
  // Otherwise the last build under the same name shows what is new.
  const fs::path file = (is_built ? area_.folder() : area_.linked_folder()) / stamp_file;
  if (!fs::exists(file)) return "it has not been built";
  const Json earlier = Json::parse(read_file(file));
  if (has_expired(area_.folder(), request_.scratch))
    return "what its build reads or writes is not all known";
  // A build system that configures again keeps the old values of options, unlike a new folder.
  std::vector<std::string> changed = changed_since_configuring(source_, area_.folder());
  for (const auto& [field, value] : stamp_) {
    if (earlier.value(field, "") != value) changed.push_back(field);
  }
  if (changed.empty() && !tracks_changes()) {
    for (const fs::path& source : changed_sources()) changed.push_back(source);
  }
  if (changed.empty()) return is_built ? std::nullopt : std::optional("it has not been built");
  return some_of(changed) + " changed";
}

std::map<fs::path, fs::path> VariantBuild::stale_objects() const {
  std::map<fs::path, fs::path> stale;
  std::unordered_map<std::string, std::optional<std::string>> digests;
  for (const auto& [object, files] : read_inputs(area_.folder())) {
    for (const auto& [file, digest] : files) {
      const auto [now, is_new] = digests.try_emplace(file);
      // What the build makes itself, it also tracks.
      if (is_new && !is_inside(file, area_.folder())) now->second = content_digest(file);
      if (now->second && now->second != digest && fs::exists(object)) stale.emplace(object, file);
    }
  }
  return stale;
}

std::vector<fs::path> VariantBuild::changed_sources() const {
  std::set<fs::path> changed;
  for (const auto& [object, file] : stale_objects()) changed.insert(fs::weakly_canonical(file));
  return {changed.begin(), changed.end()};
}

void VariantBuild::configure() const {
  install_wrappers(area_.folder(), request_.compilers);
  builder_->configure();
  if (!builder_->configures_apart()) return;
  std::vector<fs::path> files = builder_->build_files();
  std::erase_if(files, [&](const fs::path& file) { return is_inside(file, area_.folder()); });
  record_configure_inputs(source_, files, area_.folder() / configure_inputs_file);
  if (builder_->is_unbounded())
    write_file(area_.folder() / unbounded_file, request_.scratch.string());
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
  if (fs::exists(configured) && !has_expired(configured, request_.scratch) &&
      changed_since_configuring(source_, configured).empty())
    return area_.copy_from(configured);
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
  plan.shares_front_end = compilers.c_id.family == "clang";
  plan.is_only_timed = recipe.is_only_timed;
  write_plan(area_.folder(), plan);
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

Built VariantBuild::run() const {
  const fs::path stamp = area_.folder() / stamp_file;
  const fs::path last_command = area_.folder() / last_command_file;

  const Descriptor turn =
      lock_file(request_.scratch / area_.id());  // it may be built ahead of need
  fs::create_directories(request_.log.parent_path());
  if (why_afresh()) start_afresh();
  area_.make_link();
  Finishing(area_).undo();
  const std::string command =
      shell_line({request_.scratch}) + shell_line(request_.settings.targets);
  if (!fs::exists(last_command) || read_file(last_command) != command) {
    // Only a build system that tracks changes can pick up after a build that was cut short.
    const fs::path unfinished = tracks_changes() ? stamp : area_.folder() / "unfinished";
    if (fs::exists(stamp)) {
      fs::rename(stamp, unfinished);
    } else {
      write_atomically(unfinished, json_text(stamp_));
    }
    publish_plan();
    // The build system goes by times, which a copied file or an upgraded package may keep.
    for (const auto& [object, file] : stale_objects()) {
      if (is_inside(object, area_.build())) fs::remove(object);
    }
    const Descriptor alone = fs::exists(area_.folder() / unbounded_file)
                                 ? lock_file(request_.scratch / "unbounded")
                                 : Descriptor();
    builder_->compile();
    fs::rename(unfinished, stamp);
    write_file(last_command, command);
  }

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
  return built;
}

}  // namespace pgokit::builder
