# Where a target's file is in pgo's own builds. Those are always single-configuration Release builds,
# so $<TARGET_FILE> of this build would be wrong for another build type or generator.

function(_pgokit_first_property out target otherwise)
  foreach(property IN LISTS ARGN)
    get_property(is_set TARGET ${target} PROPERTY ${property} SET)
    if(is_set)
      get_property(otherwise TARGET ${target} PROPERTY ${property})
      break()
    endif()
  endforeach()
  _pgokit_evaluate(value "${otherwise}")
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# Relative to the top build folder; empty if it is outside, or cannot be known.
function(_pgokit_release_location out target)
  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(binary_folder TARGET ${target} PROPERTY BINARY_DIR)
  if(type STREQUAL "EXECUTABLE")
    set(kind RUNTIME)
    _pgokit_variable_of(folder ${target} EXECUTABLE_OUTPUT_PATH)
  else()
    set(kind LIBRARY)
    if(type STREQUAL "STATIC_LIBRARY")
      set(kind ARCHIVE)
    endif()
    _pgokit_variable_of(folder ${target} LIBRARY_OUTPUT_PATH)
  endif()
  string(REPLACE MODULE_LIBRARY SHARED_MODULE type ${type})
  _pgokit_variable_of(prefix ${target} CMAKE_${type}_PREFIX)
  _pgokit_variable_of(suffix ${target} CMAKE_${type}_SUFFIX)

  _pgokit_first_property(folder ${target} "${folder}"
                         ${kind}_OUTPUT_DIRECTORY_RELEASE ${kind}_OUTPUT_DIRECTORY)
  _pgokit_first_property(prefix ${target} "${prefix}" PREFIX)
  _pgokit_first_property(name ${target} ${target} ${kind}_OUTPUT_NAME_RELEASE ${kind}_OUTPUT_NAME
                         OUTPUT_NAME_RELEASE RELEASE_OUTPUT_NAME OUTPUT_NAME)
  _pgokit_first_property(postfix ${target} "" RELEASE_POSTFIX)
  _pgokit_first_property(suffix ${target} "${suffix}" SUFFIX)

  get_filename_component(folder "${folder}" ABSOLUTE BASE_DIR "${binary_folder}")
  file(RELATIVE_PATH path "${CMAKE_BINARY_DIR}" "${folder}/${prefix}${name}${postfix}${suffix}")
  if(CMAKE_BUILD_TYPE)
    # For a folder such as bin/${CMAKE_BUILD_TYPE}.
    string(REPLACE "/${CMAKE_BUILD_TYPE}/" "/Release/" path "/${path}")
    string(SUBSTRING "${path}" 1 -1 path)
  endif()
  if(path MATCHES "^\\.\\./|\\(unknown\\)")
    set(path "")
  endif()
  set(${out} "${path}" PARENT_SCOPE)
endfunction()
