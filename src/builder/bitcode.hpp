#pragma once

#include <string_view>

namespace pgokit::builder {

// Whether `text` is among a module's constants or names, where it is packed into bits. The strings
// of debug information are not: they are kept as bytes. True of anything that cannot be read.
bool has_packed_text(std::string_view bitcode, std::string_view text);

}  // namespace pgokit::builder
