// Part of the stored format; see json.hpp.
#pragma once

#include "model/build_facts.hpp"
#include "support/json.hpp"

namespace pgokit {

PGOKIT_JSON(Requirements, level, level_reason, dispatched_level, glibc, libstdcxx)
PGOKIT_JSON(BuildFacts, compiler, origin, compile_flags, link_flags, options, libraries, code_bytes,
            needs, is_prebuilt)

}  // namespace pgokit
