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

function(_pgokit_let_gcc_read_thunks target)
  get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
               sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/gcc_launcher.sh" ${launcher})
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
