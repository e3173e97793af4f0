#pragma once

#include <string>
#include <vector>

namespace pgokit::cli {

// Runs one command, prints its result or error, and gives the exit status.
int main(const std::vector<std::string>& words);

}  // namespace pgokit::cli
