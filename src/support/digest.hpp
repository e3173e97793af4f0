// Content digests. They detect change; they are no defence against tampering.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/files.hpp"

namespace pgokit {

uint64_t hash_of(std::string_view bytes, uint64_t seed = 0);

class Digest {
 public:
  // Fields are tagged, so moving text from one to the next changes the digest.
  Digest& add(std::string_view tag, std::string_view bytes);
  std::string hex() const;

 private:
  uint64_t state_ = 0;
};

// Of a file's contents, or of the names and contents of the files below a folder.
std::string digest_of_path(const fs::path& path);

}  // namespace pgokit
