#include "config/slurm_reader.hpp"

namespace pgokit::config {

SlurmSettings read_slurm(const TableReader& table) {
  table.allow({"partition"});
  return {.partition = table.text("partition")};
}

}  // namespace pgokit::config
