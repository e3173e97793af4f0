# Installs the package that find_package(pgokit) finds.
include(CMakePackageConfigHelpers)
set(version_file "${PROJECT_BINARY_DIR}/pgokit-config-version.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/pgokit-config.cmake" "${version_file}"
        DESTINATION share/cmake/pgokit)
install(DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/module" DESTINATION share/cmake/pgokit)
