#include "support/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace pgokit {

uint64_t hash_of(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Digest& Digest::add(std::string_view tag, std::string_view bytes) {
  state_ = hash_of(bytes, hash_of(tag, state_));
  return *this;
}

std::string Digest::hex() const { return fmt::format("{:016x}", state_); }

std::string digest_of_path(const fs::path& path) {
  Digest digest;
  for (const fs::path& file : files_below(path)) {
    digest.add(file.lexically_relative(path).string(), MappedFile(file).bytes());
  }
  return digest.hex();
}

}  // namespace pgokit
