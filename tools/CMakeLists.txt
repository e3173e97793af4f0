add_executable(pgo pgo.cpp)
target_link_libraries(pgo PRIVATE pgokit_cli)
# The tarball brings its libraries in lib/pgokit.
set_target_properties(pgo PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/pgokit"
                      INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS pgo DESTINATION bin)
foreach(alias pgo-train pgo-build)
  add_custom_command(TARGET pgo POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E create_symlink pgo "${PROJECT_BINARY_DIR}/bin/${alias}" VERBATIM)
  install(FILES "${PROJECT_BINARY_DIR}/bin/${alias}" DESTINATION bin)
endforeach()

# pgo writes its own manual pages and completions, from the definitions of its commands.
set(manual "${PROJECT_BINARY_DIR}/manual")
string(TIMESTAMP today "%Y-%m-%d" UTC)
add_custom_command(TARGET pgo POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${manual}"
  COMMAND pgo write-manual "${manual}" ${today} VERBATIM)
install(DIRECTORY "${manual}/man1" DESTINATION share/man)
install(DIRECTORY "${manual}/bash/" DESTINATION share/bash-completion/completions)
install(DIRECTORY "${manual}/zsh/" DESTINATION share/zsh/site-functions)
install(DIRECTORY "${manual}/fish/" DESTINATION share/fish/vendor_completions.d)

add_executable(pgokit-cc cc.cpp)
target_link_libraries(pgokit-cc PRIVATE pgokit_builder)
# It starts for every compile, so loads no library that it does not use.
target_link_options(pgokit-cc PRIVATE LINKER:--as-needed)

# A measured run's peak memory cannot be seen below the supervisor's own, so that is kept small:
# static, and with none of the libraries that the others link.
add_executable(pgokit-supervisor supervisor.cpp)
target_include_directories(pgokit-supervisor PRIVATE ../src)
target_link_libraries(pgokit-supervisor PRIVATE
  $<TARGET_FILE:pgokit_process> $<TARGET_FILE:pgokit_support> pgokit_boost_process)
add_dependencies(pgokit-supervisor pgokit_process)
if(boost_process_is_shared)
  message(STATUS "Boost.Process has no static library, so peak memory will not read below about 5 MB")
  set_target_properties(pgokit-cc pgokit-supervisor PROPERTIES
    INSTALL_RPATH "$ORIGIN/../../lib/pgokit" INSTALL_RPATH_USE_LINK_PATH ON)
elseif(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_options(pgokit-supervisor PRIVATE -static)
endif()

set_target_properties(pgokit-cc pgokit-supervisor PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/libexec/pgokit>")
add_dependencies(pgo pgokit-cc pgokit-supervisor)
install(TARGETS pgokit-cc pgokit-supervisor DESTINATION libexec/pgokit)
