# A user's project in C++ alone, which sets no language standard of its own. package_test.py builds it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(voxhood GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(voxhood)
else()
  find_package(voxhood 0.2 REQUIRED)
endif()

add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE voxhood::voxhood)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE plugin)

add_executable(direct main.cpp plugin.cpp)
target_link_libraries(direct PRIVATE voxhood::voxhood)

add_executable(map_only map_only.cpp)
target_link_libraries(map_only PRIVATE voxhood::map)
