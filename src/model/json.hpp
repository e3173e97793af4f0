// The JSON spelling of the stored types. Renaming a member here changes a stored format.
#pragma once

#include "model/build_facts_json.hpp"
#include "model/run.hpp"
#include "support/json.hpp"

namespace pgokit {

NLOHMANN_JSON_SERIALIZE_ENUM(Counting, {{Counting::plain, "plain"},
                                        {Counting::atomic, "atomic"},
                                        {Counting::continuous, "continuous"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Judgement, {{Judgement::hold, "hold"},
                                         {Judgement::broken, "broken"},
                                         {Judgement::ship, "ship"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Scope, {{Scope::whole, "whole"},
                                     {Scope::partial, "partial"},
                                     {Scope::placeholder, "placeholder"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Better, {{Better::lower, "lower"},
                                      {Better::higher, "higher"},
                                      {Better::neither, "neither"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Mode,
                             {{Mode::cold, "cold"}, {Mode::solo, "solo"}, {Mode::shared, "shared"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Method, {{Method::solo_wall, "solo-wall"},
                                      {Method::shared_cpu, "shared-cpu"},
                                      {Method::self_timed, "self-timed"},
                                      {Method::unpaired, "unpaired"}})
NLOHMANN_JSON_SERIALIZE_ENUM(RunKind, {{RunKind::project, "project"},
                                       {RunKind::commands, "commands"},
                                       {RunKind::imported, "imported"},
                                       {RunKind::crossval, "crossval"}})

inline void to_json(Json& json, FindingCode code) { json = name_of(code); }
inline void from_json(const Json& json, FindingCode& code) { code = finding_named(json); }

PGOKIT_JSON(Finding, code, message)
PGOKIT_JSON(Flags, compile, link, rust, env)
PGOKIT_JSON(CompilerId, family, version)
PGOKIT_JSON(FunctionShare, name, share)
PGOKIT_JSON(WorkIdentity, command, work, inputs, read)
PGOKIT_JSON(Contribution, name, weight, count, multiplier, share, identity, hot_functions)
PGOKIT_JSON(StoredProfile, file, digest, counting, normalized, protect_untrained)
PGOKIT_JSON(CompileEdit, files, flags)
PGOKIT_JSON(LinkEdit, program, flags, objects, replaced)
PGOKIT_JSON(StoredVerdict, variant, judgement, reason, build, config, configurations)
PGOKIT_JSON(StoredSteps, steps, weights, withheld)
PGOKIT_JSON(StoredVariant, candidate, compiler, counting, profile, bolt_profile)
PGOKIT_JSON(RaceResult, candidate, against, training_speedup)
PGOKIT_JSON(BuildRecord, system, args, targets)
PGOKIT_JSON(Manifest, format, project, compiler, build, profile, configurations, config, chosen,
            held_because, contender, variants, verdicts, flags, measured, needs_pgo_build)
PGOKIT_JSON(Freshness, share, lost)
PGOKIT_JSON(Coverage, untrained_share, functions)
PGOKIT_JSON(Metric, name, value, unit, better, is_phase)
PGOKIT_JSON(VariantRecord, name, program, bytes, freshness, steps, build_time, is_own, contender,
            facts, recipe, binaries, library_bytes)
PGOKIT_JSON(TimeSpent, activity, time)
PGOKIT_JSON(Group, name, timed, overlaps, overlap_with_rest)
PGOKIT_JSON(PrivateWord, text, stand_in)
PGOKIT_JSON(CostLimit, ratio, least_bytes)
PGOKIT_JSON(CostLimits, memory, size)
PGOKIT_JSON(Machine, cpu, cores, system, governor, load)

// Without their samples and measurements, which have tables of their own.
PGOKIT_JSON(Measurement, configuration, workload, cell, weight, held_out, method, why_not_shared,
            stopped_early, items, item_unit, sweep, coverage, machine, not_compared,
            nothing_compared)
PGOKIT_JSON(Run, kind, project, started, command, seed, min_effect, machine, compiler, commit,
            profile, trained_configurations, chosen, variants, attempts, findings, time_spent,
            groups, private_words, scope, state, limits, judges_averages)

}  // namespace pgokit
