// The two things that `pgo diff` and `pgo bisect` compare, each a variant or a git revision.
#pragma once

#include "choice/catalog.hpp"
#include "engine/context.hpp"

namespace pgokit::commands {

// For a variant that one command makes up. No name in pgo.toml can equal it.
std::string ad_hoc_name(const std::string& text);

// The variant of that name; or else a new one for the revision.
Variant end_named(const std::string& name, const choice::Catalog& catalog,
                  const engine::Context& context);

}  // namespace pgokit::commands
