#include "engine/builds.hpp"

#include "builder/build_systems.hpp"
#include "builder/compile_options.hpp"
#include "engine/prebuilt.hpp"
#include "engine/verification.hpp"
#include "git/repository.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pgokit::engine {
namespace {

// Enough to fill the cores while some configure or link.
constexpr int most_builds_at_once = 8;

bool are_flags_known(const Recipe& recipe) {
  return builder::are_all_known(recipe.flags) &&
         std::ranges::all_of(recipe.compile_edits, builder::are_all_known, &CompileEdit::flags);
}

}  // namespace

fs::path Builds::source_of(const Recipe& recipe) const {
  if (recipe.revision.empty()) return context_.project.source;
  const git::Repository repository(context_.project.source, context_.workspace.origins());
  return repository.source_at(repository.resolve(recipe.revision), context_.progress);
}

builder::VariantBuild Builds::plan(const Variant& variant, JobSlots::Urgency urgency) const {
  const Recipe& recipe = variant.recipe;
  const store::Workspace& workspace = context_.workspace;
  builder::BuildRequest request{.settings = context_.project.build,
                                .compilers = toolchains_.building(recipe),
                                .recipe = recipe,
                                .plan = {.compile_edits = recipe.compile_edits,
                                         .link_edits = recipe.link_edits,
                                         .job_slots = context_.job_slots(),
                                         .jobs = context_.options.jobs,
                                         .urgency = urgency},
                                .folder = workspace.build(variant.name),
                                .cache = are_flags_known(recipe) ? workspace.cache() : fs::path(),
                                .scratch = context_.scratch,
                                .fallback_counts = workspace.fallback_counts(),
                                .log = workspace.build_log(variant.name)};
  builder::WrapperPlan& plan = request.plan;
  if (recipe.instrument || recipe.has_steps() || recipe.layout_seed != 0) {
    const toolchain::Toolchain& toolchain = toolchains_.of(recipe);
    plan.flags = toolchain.flags(recipe);
    if (recipe.uses_profile()) plan.evidence_flags = toolchain.evidence_flags(recipe);
  }
  append(request.settings.args, recipe.args);
  add_user_flags(request.compilers, recipe.flags, plan.flags);
  add_link_flags(request.compilers, recipe.link_flags, plan.flags);
  for (LinkEdit& edit : plan.link_edits) {
    for (fs::path& object : edit.objects) object = context_.project.root / object;
  }
  Project project = context_.project;
  project.source = source_of(recipe);
  return {project, std::move(request)};
}

bool Builds::is_configured_alike(const Recipe& first, const Recipe& second) const {
  if (!first.prebuilt.empty() || !second.prebuilt.empty()) return true;
  return first.args == second.args && first.revision == second.revision &&
         &toolchains_.building(first) == &toolchains_.building(second);
}

bool Builds::is_made(const Variant& variant) {
  const std::lock_guard lock(mutex_);
  const auto made = made_.find(variant.name);
  return made != made_.end() && made->second.record.recipe == variant.recipe.digest();
}

// Those that are only timed decide no verdict, and a search has too many to check.
builder::Built Builds::run(const Variant& variant) {
  builder::VariantBuild build = plan(variant);
  builder::Built built = build.run();
  const std::lock_guard lock(mutex_);
  if (!variant.recipe.is_only_timed) finished_.try_emplace(built.area.id(), std::move(build));
  return built;
}

void Builds::require_unchanged() {
  const std::lock_guard lock(mutex_);
  std::set<std::string> changed;
  for (const auto& [area, build] : finished_) {
    for (const std::string& file : build.changes_since_built())
      changed.insert(fs::weakly_canonical(file));
  }
  if (changed.empty()) return;
  throw Failure(ErrorCode::changed_during_run,
                some_of({changed.begin(), changed.end()}) +
                    " changed while pgo ran, so its builds cannot be compared",
                "Run the command again, and leave the source and its libraries alone until it "
                "ends. If a workload writes that file, let it write to {scratch} instead.");
}

Build Builds::make(const Variant& variant) {
  if (is_made(variant)) {
    const std::lock_guard lock(mutex_);
    return made_.at(variant.name);
  }
  forget(variant.name);
  Build build = variant.recipe.prebuilt.empty()
                    ? verified(variant, run(variant), context_.project, toolchains_)
                    : prebuilt(variant, context_);
  const std::lock_guard lock(mutex_);
  return made_[variant.name] = std::move(build);
}

void Builds::forget(const std::string& name) {
  const std::lock_guard lock(mutex_);
  made_.erase(name);
}

void Builds::discard(const std::string& name) {
  forget(name);
  fs::remove(context_.workspace.build(name));
}

int Builds::most_at_once() const {
  return builder::system_of(context_.project.build).builds_one_at_a_time()
             ? 1
             : std::min(context_.options.jobs, most_builds_at_once);
}

Build Builds::build_however_stale(const Variant& variant) {
  if (!is_made(variant)) context_.progress.stage(Stage::building, variant.name);
  return make(variant);
}

Build Builds::build(const Variant& variant) { return build_all({variant}).front().get(); }

std::exception_ptr Builds::with_advice(const Failure& failure, const Recipe& recipe) const {
  if (failure.code() != ErrorCode::build_failed || toolchains_.building(recipe).by_name.empty())
    return std::current_exception();
  return std::make_exception_ptr(
      Failure(failure.code(), failure.what(),
              "This build uses the project's own compiler, since none is named. If the project "
              "ships with another, set cc in [build].\n" +
                  failure.hint()));
}

std::vector<BuildOutcome> Builds::build_all(const std::vector<Variant>& variants) {
  std::vector<std::string> new_names;
  // Builds that are configured otherwise might write other contents to one file of the source, and
  // equal recipes share an area. So neither are built at the same time.
  std::vector<std::vector<size_t>> groups;
  for (size_t index = 0; index < variants.size(); ++index) {
    if (!is_made(variants[index])) new_names.push_back(variants[index].name);
    const Recipe& recipe = variants[index].recipe;
    auto group = std::ranges::find_if(groups, [&](const std::vector<size_t>& members) {
      return std::ranges::all_of(members, [&](size_t member) {
        const Recipe& other = variants[member].recipe;
        return is_configured_alike(recipe, other) && recipe.digest() != other.digest();
      });
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(index);
  }
  if (!new_names.empty()) context_.progress.stage(Stage::building, some_of(new_names));

  std::vector<BuildOutcome> outcomes(variants.size());
  const auto build_one = [&](size_t index) {
    try {
      outcomes[index].build = make(variants[index]);
      require_fresh(outcomes[index].build, context_.project);
    } catch (const Failure& failure) {
      outcomes[index].failure = with_advice(failure, variants[index].recipe);
    }
  };
  for (const std::vector<size_t>& group : groups)
    for_each_in_parallel(group.size(), most_at_once(),
                         [&](size_t item, size_t) { build_one(group[item]); });
  return outcomes;
}

}  // namespace pgokit::engine
