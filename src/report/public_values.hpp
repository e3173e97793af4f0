// The allow-list. The value of a variable, definition or build option is published only if it is
// here, since nothing else tells a key or a customer's name from any other text.
#pragma once

#include <string_view>

namespace pgokit::report {

// For NAME=value, where the name may be an option such as -DFAST or -march.
bool is_public_value(std::string_view name, std::string_view value);

// Such as 12.2.0, which compilers and libraries share with a variable. Not an IP address.
bool is_version(std::string_view text);

}  // namespace pgokit::report
