cmake_minimum_required(VERSION 3.22)
project(hello LANGUAGES CXX)

if(NOT TARGET voxhood::voxhood)
  find_package(voxhood 0.2 REQUIRED)
endif()

add_executable(voxhood-hello main.cpp)
target_link_libraries(voxhood-hello PRIVATE voxhood::voxhood)
