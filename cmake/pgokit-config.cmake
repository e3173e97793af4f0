# What find_package(pgokit) reads, in PREFIX/share/cmake/pgokit.
get_filename_component(_pgokit_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY pgokit_stamp_source "${_pgokit_prefix}/libexec/pgokit/stamp.c")
set_property(GLOBAL PROPERTY pgokit_installed_programs "${_pgokit_prefix}/bin")
unset(_pgokit_prefix)
include("${CMAKE_CURRENT_LIST_DIR}/module/pgokit.cmake")
