#pragma once

#include "config/table_reader.hpp"

namespace pgokit::config {

SlurmSettings read_slurm(const TableReader& table);

}  // namespace pgokit::config
