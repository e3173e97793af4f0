#include "pipeline/explaining.hpp"

namespace pgokit::pipeline {

void record_build_facts(const Session&, const std::vector<Variant>&, Run&) {}

}  // namespace pgokit::pipeline
