find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

# End-to-end tests use an installed copy, as a user would.
set(test_prefix "${CMAKE_CURRENT_BINARY_DIR}/installed")
add_custom_target(test_installation ALL
  COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${test_prefix}" > install.log
  VERBATIM)
add_dependencies(test_installation pgo)

add_library(sandbox STATIC sandbox/sandbox.cpp)
target_include_directories(sandbox PUBLIC .)
target_link_libraries(sandbox PUBLIC pgokit_cli GTest::gtest_main GTest::gmock)
target_compile_definitions(sandbox PUBLIC
  PGOKIT_PREFIX="${test_prefix}" PGOKIT_SOURCE="${PROJECT_SOURCE_DIR}")

# One program for each folder.
foreach(suite unit loop counts bench toolchains module cache explain reports farm resume package
              inputs docs)
  file(GLOB sources CONFIGURE_DEPENDS "${suite}/*.cpp")
  if(NOT sources)
    continue()
  endif()
  add_executable(${suite}_tests ${sources})
  target_link_libraries(${suite}_tests PRIVATE sandbox)
  target_compile_options(${suite}_tests PRIVATE -O0)
  add_dependencies(${suite}_tests test_installation)
  gtest_discover_tests(${suite}_tests TEST_PREFIX "${suite}." NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
endforeach()

add_subdirectory(fuzz)
