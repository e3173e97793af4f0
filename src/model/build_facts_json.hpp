// Part of the stored format; see json.hpp.
#pragma once

#include "model/build_facts.hpp"
#include "support/json.hpp"

namespace pgokit {

PGOKIT_JSON(BuildFacts, compiler)

}  // namespace pgokit
