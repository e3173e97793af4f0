# Hands this build's settings to pgo's own builds, as a script for `cmake -C`. Unlike -D arguments,
# a script keeps local paths and secrets out of the committed manifest.

# Gives the script's name, which holds its digest so that pgo sees a change.
function(_pgokit_write_initial_cache out folder)
  get_property(names DIRECTORY PROPERTY CACHE_VARIABLES)
  list(SORT names)
  set(script "")
  foreach(name IN LISTS names)
    _pgokit_cache_line(line "${name}")
    string(APPEND script "${line}")
  endforeach()

  string(SHA256 digest "${script}")
  string(SUBSTRING ${digest} 0 16 digest)
  _pgokit_write_if_changed("${folder}/settings-${digest}.cmake" "${script}")
  set(${out} settings-${digest}.cmake PARENT_SCOPE)
endfunction()

# Empty for an entry that pgo's builds must find out for themselves.
function(_pgokit_cache_line out name)
  set(${out} "" PARENT_SCOPE)
  get_property(type CACHE "${name}" PROPERTY TYPE)
  get_property(value CACHE "${name}" PROPERTY VALUE)
  get_property(help CACHE "${name}" PROPERTY HELPSTRING)

  set(chosen_by_pgo BUILD_TYPE CONFIGURATION_TYPES CROSS_CONFIGS DEFAULT_BUILD_TYPE DEFAULT_CONFIGS
                    MAKE_PROGRAM "(C|CXX)_COMPILER(_ARG1|_LAUNCHER)?")
  list(JOIN chosen_by_pgo "|" chosen_by_pgo)
  if(type MATCHES "^(INTERNAL|STATIC)$" OR value MATCHES "-NOTFOUND$"
     OR name MATCHES "^CMAKE_(${chosen_by_pgo})$"
     OR name MATCHES "^PGO_(MODE|CONFIGURATIONS|ARGS|EXECUTABLE)$")
    return()
  endif()

  string(FIND "${value}/" "${CMAKE_BINARY_DIR}/" in_build)
  string(FIND "${CMAKE_SOURCE_DIR}/" "${CMAKE_BINARY_DIR}/" source_in_build)
  set(prefix "")
  if(name MATCHES "^FETCHCONTENT_SOURCE_DIR_(.+)$" AND value STREQUAL ""
     AND COMMAND FetchContent_GetProperties)
    # One download serves every variant.
    FetchContent_GetProperties(${CMAKE_MATCH_1} SOURCE_DIR value)
  elseif(in_build EQUAL 0 AND name MATCHES "OUTPUT_(DIRECTORY|PATH)")
    string(LENGTH "${CMAKE_BINARY_DIR}" length)
    string(SUBSTRING "${value}" ${length} -1 value)
    set(prefix "\${CMAKE_BINARY_DIR}")
  elseif(name STREQUAL "FETCHCONTENT_BASE_DIR")
    return()
  elseif(in_build EQUAL 0 AND NOT source_in_build EQUAL 0 AND NOT help MATCHES "command line"
         AND NOT name MATCHES "^CMAKE_(TOOLCHAIN_FILE|PREFIX_PATH|MODULE_PATH)$")
    # The project made this path, and the variants must not write to one place.
    return()
  endif()

  string(REPLACE UNINITIALIZED STRING type ${type})
  string(REGEX REPLACE "([\\\\\"$@])" "\\\\\\1" value "${value}")
  set(${out} "set([[${name}]] \"${prefix}${value}\" CACHE ${type} \"\")\n" PARENT_SCOPE)
endfunction()
