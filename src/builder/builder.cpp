#include "builder/builder.hpp"

#include "process/run.hpp"

namespace pgokit::builder {

void Builder::run(const std::string& what, const Command& command,
                  const fs::path& directory) const {
  process::require(
      {.command = command, .directory = directory, .env = context_.env, .output = context_.log},
      ErrorCode::build_failed, what + " the variant " + context_.variant);
}

}  // namespace pgokit::builder
