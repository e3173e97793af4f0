#pragma once

#include "config/table_reader.hpp"
#include "model/project.hpp"

namespace pgokit::config {

// Reads and validates one [[workload]].
Workload read_workload(const TableReader& table, const fs::path& root);

}  // namespace pgokit::config
