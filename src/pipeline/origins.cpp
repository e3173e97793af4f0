#include "pipeline/origins.hpp"

#include "executor/libraries.hpp"

namespace pgokit::pipeline {

fs::path source_of(const Session& session, const VariantSettings&) {
  return session.project.source;
}

Variant prebuilt_variant(const Session&, const VariantSettings& variant) {
  return {{.name = variant.name,
           .program = variant.prebuilt,
           .bytes = static_cast<int64_t>(fs::file_size(variant.prebuilt)),
           .is_own = true},
          variant.prebuilt.parent_path(),
          executor::shared_libraries(variant.prebuilt)};
}

}  // namespace pgokit::pipeline
