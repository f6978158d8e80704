cmake_minimum_required(VERSION 3.20)
project(shortcut LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(trackspace 0.1 REQUIRED)

add_executable(shortcut shortcut.cpp)
target_link_libraries(shortcut PRIVATE trackspace::trackspace)

# The same program, with no library to ship beside it.
add_executable(shortcut_static shortcut.cpp)
target_link_libraries(shortcut_static PRIVATE trackspace::static)
