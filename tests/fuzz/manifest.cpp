// profiles/manifest.json.
#include "fuzz/fuzz.hpp"
#include "store/profile_store.hpp"

namespace pgokit::fuzz {

void take(std::string_view input) {
  store::ProfileStore(written("profiles/manifest.json", input).parent_path()).find_manifest();
}

}  // namespace pgokit::fuzz
