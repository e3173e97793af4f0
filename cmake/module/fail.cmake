# What a pgo-* target runs when it cannot work.
message(NOTICE "pgokit: ${PROBLEM}")
message(FATAL_ERROR "pgo was not run")
