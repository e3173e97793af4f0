#include "choice/gate.hpp"

#include "choice/choice.hpp"
#include "farm/checkout.hpp"
#include "store/run_database.hpp"
#include "store/workspace.hpp"
#include "support/digest.hpp"

namespace pgokit::choice {

std::string state_of(const Project& project, const engine::Toolchains& toolchains) {
  try {
    const farm::Checkout checkout(project);
    Digest digest;
    digest.add("pgo.toml", checkout.config_digest());
    for (const auto& [name, value] : checkout.circumstances()) digest.add(name, value);
    for (const auto& [name, contents] : checkout.sources()) digest.add(name, contents);
    if (!project.build.system.empty()) digest.add("compiler", toolchains.compilers().id.text());
    return digest.hex();
  } catch (const std::runtime_error&) {
    return {};
  }
}

std::optional<std::string> why_gate_is_shut(const Run& run, const std::string& variant,
                                            const std::string& state, const Project& project,
                                            const engine::Toolchains& toolchains) {
  if (run.kind != RunKind::project) return "it compared commands, not this project's builds";
  if (!store::is_latest_comparison(store::Workspace(project.root).database(), run.id))
    return "it is not known to be the project's latest comparison";
  if (state != run.state) return "the source, pgo.toml or the compiler has changed since";
  if (project.build.system.empty()) return std::nullopt;  // pgo-build makes nothing else

  const Catalog catalog(project, toolchains);
  const std::string& chosen = catalog.manifest().chosen;
  if (chosen != variant)
    return "pgo-build " + (chosen.empty() ? "does not make " : "makes " + chosen + ", not ") +
           variant;
  const Recipe recipe = catalog.stored(chosen).recipe;
  if (recipe.digest() != find_by(run.variants, &VariantRecord::name, variant)->recipe ||
      !Choice(project, toolchains, catalog).is_measured(recipe))
    return "profiles/ has another profile or verdict for " + variant;
  return std::nullopt;
}

}  // namespace pgokit::choice
