# Reads a profiles folder's manifest.json. The flags are pgo's; none is chosen here.

# Sets PREFIX_family, _version, _profile, _compile and _link (words for a SHELL: option); or else
# PREFIX_problem. A manifest that this module cannot understand is an error in any mode.
function(_pgokit_read_manifest prefix folder)
  set(file "${folder}/manifest.json")
  # The glob notices a first profile, which a dependency on a missing file would not.
  _pgokit_glob_literal(pattern "${folder}")
  file(GLOB ignored CONFIGURE_DEPENDS "${pattern}/manifest.json" "${pattern}/pgo-*")
  if(NOT EXISTS "${file}")
    set(${prefix}_problem "no profile is stored in ${folder}" PARENT_SCOPE)
    return()
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")

  file(READ "${file}" json)
  _pgokit_manifest_query(format GET format)
  if(NOT format LESS_EQUAL 1)
    message(FATAL_ERROR "pgokit: ${file} was written by a newer pgokit. Upgrade pgokit, or "
                        "configure with -DPGO_MODE=OFF.")
  endif()
  _pgokit_manifest_query(family GET compiler family)
  _pgokit_manifest_query(version GET compiler version)
  _pgokit_manifest_query(profile GET profile file)
  if(NOT profile MATCHES "^pgo-[A-Za-z0-9._-]+$")
    _pgokit_refuse_manifest("it names no profile in its own folder")
  endif()
  if(NOT EXISTS "${folder}/${profile}")
    set(${prefix}_problem "the profile ${folder}/${profile} is missing" PARENT_SCOPE)
    return()
  endif()
  _pgokit_manifest_flags(compile compile)
  _pgokit_manifest_flags(link link)

  set(problem "")
  foreach(field problem family version profile compile link)
    set(${prefix}_${field} "${${field}}" PARENT_SCOPE)
  endforeach()
endfunction()

# These three use the `file`, `folder` and `json` of _pgokit_read_manifest.

function(_pgokit_refuse_manifest reason)
  message(FATAL_ERROR "pgokit: ${file} is not a pgokit manifest: ${reason}\n"
                      "Restore it from version control, or configure with -DPGO_MODE=OFF.")
endfunction()

function(_pgokit_manifest_query out operation)
  string(JSON value ERROR_VARIABLE error ${operation} "${json}" ${ARGN})
  if(error)
    _pgokit_refuse_manifest("${error}")
  endif()
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

function(_pgokit_manifest_flags out step)
  _pgokit_manifest_query(count LENGTH flags ${step})
  get_filename_component(build "${CMAKE_BINARY_DIR}" REALPATH)
  set(words "")
  set(index 0)
  while(index LESS count)
    _pgokit_manifest_query(flag GET flags ${step} ${index})
    string(REPLACE "{build}" "${build}" flag "${flag}")
    string(REPLACE "{profiles}" "${folder}" flag "${flag}")
    _pgokit_option_word(word "${flag}")
    string(APPEND words " ${word}")
    math(EXPR index "${index} + 1")
  endwhile()
  set(${out} "${words}" PARENT_SCOPE)
endfunction()
