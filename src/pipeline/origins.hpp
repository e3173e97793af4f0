// Where the user's own variants come from.
#pragma once

#include "pipeline/building.hpp"

namespace pgokit::pipeline {

// The folder to build it from.
fs::path source_of(const Session& session, const VariantSettings& variant);

Variant prebuilt_variant(const Session& session, const VariantSettings& variant);

}  // namespace pgokit::pipeline
