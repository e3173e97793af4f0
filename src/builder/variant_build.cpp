#include "builder/variant_build.hpp"

#include <fmt/core.h>

#include "builder/finishing.hpp"
#include "builder/wrapper_scripts.hpp"
#include "model/json.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "toolchain/runtime_objects.hpp"

namespace pgokit::builder {
namespace {

constexpr const char* source_field = "the source";

std::string version_of(const fs::path& program) {
  return fmt::format("{} {}", program.string(),
                     fs::last_write_time(program).time_since_epoch().count());
}

// Without the profile's folder, so that a build survives the profile's move into the store.
std::string flags_text(const BuildRequest& request) {
  const std::string text = json_text(request.plan.flags);
  return request.recipe.profile
             ? replace_all(text, request.recipe.profile->file.parent_path().string(), "")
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

}  // namespace

VariantBuild::VariantBuild(const Project& project, BuildRequest request)
    : request_(std::move(request)) {
  const BuildSettings& settings = request_.settings;
  const toolchain::Compilers& compilers = request_.compilers;
  Environment env = wrapper_environment(request_.wrapper_folder, compilers);
  env["PGOKIT_BUILD"] = "1";               // tells the CMake module to leave the flags to us
  env.merge(toolchain::discard_counts());  // of generators that the build runs
  env.insert(request_.plan.flags.env.begin(), request_.plan.flags.env.end());
  env["MAKEFLAGS"] = fmt::format("-j{}", request_.jobs);
  builder_ = make_builder({project, settings, request_.folder, env, request_.log, request_.jobs,
                           compilers.rust ? compilers.rust->host : ""});

  const Recipe& recipe = request_.recipe;
  stamp_ = {{"the compiler", shell_line(compilers.cc) + shell_line(compilers.cxx) +
                                 compilers.id.text() + version_of(compilers.cc.front())},
            {"the build settings", shell_line({settings.system, settings.subdir}) +
                                       shell_line(settings.args) + shell_line(settings.command) +
                                       builder_->settings_state()},
            {"the project's place", shell_line({project.source, request_.folder})},
            {"the flags in the environment", build_environment()},
            {"the variant's flags", flags_text(request_)},
            {"the profile", recipe.profile ? digest_of_path(recipe.profile->file) : ""},
            {"pgokit",
             version_of(installed_file("pgokit-cc")) + digest_of_path(installed_file("counts.c"))},
            {source_field, builder_->source_state()}};
  for (auto& [field, value] : stamp_) value = value.empty() ? "" : Digest().add(field, value).hex();
}

std::optional<std::string> VariantBuild::why_afresh() const {
  const fs::path file = request_.wrapper_folder / "stamp.json";
  if (!fs::exists(file) || !fs::exists(request_.folder)) return "it has not been built";
  const Json earlier = Json::parse(read_file(file));
  std::vector<std::string> changed;
  for (const auto& [field, value] : stamp_) {
    if (earlier.value(field, "") != value) changed.push_back(field);
  }
  if (changed.empty()) return std::nullopt;
  return join(changed, " and ") + " changed";
}

void VariantBuild::start_afresh() const {
  make_empty_directory(request_.wrapper_folder);
  make_empty_directory(request_.folder);
  install_wrappers(request_.wrapper_folder, request_.compilers);
  builder_->configure();
}

void VariantBuild::publish_plan() const {
  WrapperPlan plan = request_.plan;
  plan.only_below = builder_->shipped_folder();
  for (std::string& word : plan.flags.compile) {
    if (!word.ends_with("={build}")) continue;
    word = replace_all(word, "{build}", request_.folder.string());
    plan.relative_to = request_.folder;
  }
  add_link_flags(request_.compilers,
                 build_runtime_objects(request_.compilers, request_.recipe, request_.wrapper_folder,
                                       request_.fallback_counts),
                 plan.flags);
  write_plan(request_.wrapper_folder, plan);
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
      "no-program", "the build did not make " + program.string(),
      "Correct 'program' or 'targets' in [build]. " + suggest(request_.settings.program, built));
}

Built VariantBuild::run() const {
  const bool tracks_changes = stamp_.at(source_field).empty();
  const fs::path stamp_file = request_.wrapper_folder / "stamp.json";
  fs::create_directories(request_.log.parent_path());
  const Stopwatch clock;
  if (why_afresh()) start_afresh();
  Finishing(request_.folder, request_.wrapper_folder).undo();
  publish_plan();
  // Only such a build system can pick up after a build that was cut short.
  if (tracks_changes) {
    write_atomically(stamp_file, json_text(stamp_));
  } else {
    fs::remove(stamp_file);
  }
  builder_->compile();
  if (!tracks_changes) write_atomically(stamp_file, json_text(stamp_));

  const fs::path time_file = request_.wrapper_folder / "seconds";
  if (!fs::exists(time_file)) write_file(time_file, fmt::format("{}", clock.elapsed().count()));

  Built built{request_.folder,
              {},
              read_records(request_.wrapper_folder, tracks_changes),
              Seconds(parse_number(read_file(time_file)).value_or(0))};
  if (!request_.settings.program.empty()) {
    built.program = builder_->program().lexically_normal();
    check_program(built.program);
  }
  if (built.records.compiles == 0 &&
      !(request_.plan.flags.compile.empty() && request_.plan.flags.rust.empty())) {
    throw Failure("compiler-bypassed",
                  "the build compiled nothing through pgokit's compiler wrapper, so the variant " +
                      request_.folder.filename().string() + " has none of its flags",
                  "Let the build use $CC and $CXX, or cc and c++ from PATH. A toolchain file or "
                  "Makefile may name a compiler by its full path. The log is " +
                      request_.log.string());
  }
  return built;
}

}  // namespace pgokit::builder
