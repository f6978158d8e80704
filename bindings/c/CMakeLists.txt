# Builds the C library with cargo. Install it for find_package and pkg-config, or use this folder with add_subdirectory.
cmake_minimum_required(VERSION 3.20)
project(trackspace VERSION 0.1.0 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(TRACKSPACE_PROFILE release CACHE STRING "Cargo's profile: release, or dev for a quicker build of a slower library")
set(TRACKSPACE_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
string(REGEX REPLACE "^dev$" debug profile_folder "${TRACKSPACE_PROFILE}")
set(built "${TRACKSPACE_TARGET_DIR}/${profile_folder}")

include(cmake/targets.cmake)
trackspace_add_targets("${PROJECT_SOURCE_DIR}/include" "${built}" "${built}" GLOBAL)
get_target_property(shared trackspace::trackspace IMPORTED_LOCATION)
get_target_property(import_library trackspace::trackspace IMPORTED_IMPLIB)
get_target_property(static trackspace::static IMPORTED_LOCATION)
set(libraries "${static}")
if(import_library)
    list(APPEND libraries "${import_library}")
endif()

add_custom_target(trackspace_cargo ALL
    COMMAND "${CARGO}" build --locked --package trackspace-c --profile "${TRACKSPACE_PROFILE}" --target-dir "${TRACKSPACE_TARGET_DIR}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    BYPRODUCTS "${shared}" ${libraries}
    USES_TERMINAL VERBATIM)
add_dependencies(trackspace::trackspace trackspace_cargo)
add_dependencies(trackspace::static trackspace_cargo)

if(WIN32)
    set(shared_folder "${CMAKE_INSTALL_BINDIR}")
else()
    set(shared_folder "${CMAKE_INSTALL_LIBDIR}")
endif()
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/trackspace")
configure_package_config_file(cmake/trackspaceConfig.cmake.in trackspaceConfig.cmake
    INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_folder)
# A program works with every later release.
write_basic_package_version_file(trackspaceConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

# The paths are relative to the file, so the installed folder can be moved.
file(RELATIVE_PATH pkgconfig_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
get_target_property(system_libraries trackspace::static INTERFACE_LINK_LIBRARIES)
list(JOIN system_libraries " -l" system_libraries)
configure_file(cmake/trackspace.pc.in trackspace.pc @ONLY)

install(FILES include/trackspace.h TYPE INCLUDE)
install(FILES ${libraries} TYPE LIB)
install(PROGRAMS "${shared}" DESTINATION "${shared_folder}")
install(FILES cmake/targets.cmake "${PROJECT_BINARY_DIR}/trackspaceConfig.cmake" "${PROJECT_BINARY_DIR}/trackspaceConfigVersion.cmake"
    DESTINATION "${package_folder}")
install(FILES "${PROJECT_BINARY_DIR}/trackspace.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
