#pragma once

#include "engine/builds.hpp"

namespace pgokit::engine {

// The builds' records, each with what it was built from and what it needs of a machine.
std::vector<VariantRecord> records_with_facts(const std::vector<Build>& builds,
                                              const Context& context, const Toolchains& toolchains);

}  // namespace pgokit::engine
