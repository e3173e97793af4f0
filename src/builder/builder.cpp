#include "builder/builder.hpp"

namespace pgokit::builder {

void Builder::run(BuildWatch& watch, const std::string& what, const Command& command,
                  const fs::path& directory) const {
  watch.require(
      {.command = command, .directory = directory, .env = context_.env, .output = context_.log},
      what + " the variant " + context_.variant);
}

}  // namespace pgokit::builder
