# A user's project in C alone, which scripts/check-packages builds against each install.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C)

find_package(raypick 1.0 REQUIRED)
add_executable(pick_in_c ../../../examples/pick_in_c.c)
target_link_libraries(pick_in_c PRIVATE raypick::c)
