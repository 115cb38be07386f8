# A user's project, which takes voxhood in as the guide says and sets no language standard of its own.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

add_executable(consumer main.cpp)
if(WITH_KERNEL)
  enable_language(CUDA)
  target_sources(consumer PRIVATE kernel.cu)
endif()

add_subdirectory(../.. voxhood)
target_link_libraries(consumer PRIVATE voxhood::voxhood)

add_executable(map_only map_only.cpp)
target_link_libraries(map_only PRIVATE voxhood::map)

enable_testing()
add_test(NAME consumer COMMAND consumer)
add_test(NAME map_only COMMAND map_only)
