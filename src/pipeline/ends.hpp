// The two things that `pgo diff` and `pgo bisect` compare, each a variant or a git revision.
#pragma once

#include "pipeline/session.hpp"

namespace pgokit::pipeline {

// For a variant that one command makes up. No name in pgo.toml can equal it.
std::string ad_hoc_name(const std::string& text);
bool is_ad_hoc(const VariantSettings& variant);

// The same project with those of `variants` that are ad hoc. It relies on the lock of `session`.
Session with_variants(const Session& session, const std::vector<VariantSettings>& variants);

// The variant of that name, with no settings if it is built in; or else a new one for the revision.
VariantSettings settings_of_end(const Session& session, const std::string& name);

}  // namespace pgokit::pipeline
