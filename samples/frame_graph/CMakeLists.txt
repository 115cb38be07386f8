cmake_minimum_required(VERSION 3.22)
project(frame_graph LANGUAGES CXX CUDA)

if(NOT TARGET voxhood::voxhood)
  find_package(voxhood 0.2 REQUIRED)
endif()

add_executable(voxhood-frame_graph main.cu)
target_link_libraries(voxhood-frame_graph PRIVATE voxhood::voxhood)
