// The results of the commands that time nothing.
#pragma once

#include "model/results.hpp"
#include "report/output.hpp"

namespace pgokit::report {

Output describe(const InitResult& result);
Output describe(const TrainResult& result);
Output describe(const BuildResult& result);
Output describe(const CheckResult& result);
Output describe(const Plan& plan);
Output describe(const std::vector<Diagnosis>& diagnoses);
Output describe(const ProfileInspection& inspection);
Output describe(const ProfileDifference& difference);

Output describe_cleaning(uintmax_t bytes);

Json variants_json(const std::vector<VariantRecord>& variants);

}  // namespace pgokit::report
