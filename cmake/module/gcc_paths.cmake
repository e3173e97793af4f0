# GCC finds an object's counts by the object's path within the build folder, and goes on without them
# if that path differs from the one in training.

# Why it would find none of these targets' counts in `profile`; empty if it will.
function(_pgokit_gcc_path_problem out profile targets)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(rule "GCC finds a profile by each object's path")
  if(multi_config)
    set(${out} "${rule}, which a multi-config generator changes (use Ninja or Unix Makefiles)"
        PARENT_SCOPE)
    return()
  endif()

  set(${out} "" PARENT_SCOPE)
  if(CMAKE_INTERMEDIATE_DIR_STRATEGY STREQUAL "SHORT")
    return()  # the paths are hashes
  endif()
  _pgokit_glob_literal(profile "${profile}")
  file(GLOB named "${profile}/*#*")
  file(GLOB nameless "${profile}/outside-*")
  if(nameless AND NOT named)
    return()  # so are all of these; see gcc_launcher.sh
  endif()
  foreach(target IN LISTS targets)
    get_property(folder TARGET ${target} PROPERTY BINARY_DIR)
    file(RELATIVE_PATH objects "${CMAKE_BINARY_DIR}" "${folder}/CMakeFiles/${target}.dir")
    string(REPLACE "/" "#" objects "${objects}")
    _pgokit_glob_literal(objects "${objects}")
    file(GLOB counts "${profile}/${objects}#*")
    if(counts)
      return()
    endif()
  endforeach()
  set(${out} "${rule}, and this one was trained with the objects in other folders" PARENT_SCOPE)
endfunction()

# C has no thunks, so needs it only for counts that are stored under a digest.
function(_pgokit_add_gcc_launcher target profile)
  _pgokit_glob_literal(profile "${profile}")
  file(GLOB nameless "${profile}/outside-*")
  set(languages CXX)
  if(nameless)
    list(APPEND languages C)
  endif()
  foreach(language IN LISTS languages)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
                 sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/gcc_launcher.sh" ${launcher})
  endforeach()
endfunction()

# GCC takes its working folder from $PWD if that is valid. So behind a symbolic link, an object's
# path would depend on where the user started the build; without $PWD it is always the real one.
function(_pgokit_make_gcc_see_real_paths target)
  get_filename_component(real "${CMAKE_BINARY_DIR}" REALPATH)
  if(real STREQUAL CMAKE_BINARY_DIR)
    return()
  endif()
  foreach(language C CXX)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER env -u PWD ${launcher})
  endforeach()
endfunction()
