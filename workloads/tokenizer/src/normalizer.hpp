// The first stage: rewrites text so that equivalent spellings become the same bytes.
#pragma once

#include <memory>
#include <string_view>

#include "spec.hpp"

namespace tok {

class Normalizer {
 public:
  virtual ~Normalizer() = default;

  // The result views either the text or a buffer that the next call overwrites.
  virtual std::string_view normalize(std::string_view text) = 0;
};

std::unique_ptr<Normalizer> make_normalizer(const NormalizerSpec& spec);

}  // namespace tok
