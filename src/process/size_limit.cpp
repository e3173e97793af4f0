#include "process/size_limit.hpp"

namespace pgokit::process {

bool SizeLimit::is_exceeded() const {
  const DiskUse use = disk_use_of(path);
  return use.bytes > bytes || use.files > files;
}

}  // namespace pgokit::process
