// Reads Hugging Face's tokenizer.json format.
#pragma once

#include <iosfwd>

#include "spec.hpp"

namespace tok {

// Throws Error for a malformed file, and for a feature that would change the ids but is not
// implemented.
TokenizerSpec read_tokenizer_json(std::istream& input);

}  // namespace tok
