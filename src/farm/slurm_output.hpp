// What Slurm's clients print. A site's wrapper may add lines of its own, or cut one short.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "farm/slurm.hpp"

namespace pgokit::farm::slurm {

// Of a setting such as "MaxArraySize = 1001".
std::optional<size_t> number_after(std::string_view text, std::string_view key);

// From `sbatch --parsable`.
std::string array_id_in(std::string_view answer);

// Whether a client failed for want of an answer, rather than with a refusal.
bool tells_of_lost_connection(std::string_view errors);

// From squeue with this format.
inline constexpr const char* task_format = "--format=%F|%T|%r";
std::vector<TaskState> tasks_in(std::string_view listing);

}  // namespace pgokit::farm::slurm
