#pragma once

#include "config/table_reader.hpp"

namespace pgokit::config {

// The `args` of [build] or of a variant.
std::vector<std::string> read_build_arguments(const TableReader& table, const BuildSettings& build);

// The entry `name` of [variant]. The project's [build] must have been read.
OwnVariant read_variant(const TableReader& variants, const std::string& name,
                        const Project& project);

}  // namespace pgokit::config
