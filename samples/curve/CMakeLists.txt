cmake_minimum_required(VERSION 3.22)
project(curve LANGUAGES CXX)

if(NOT TARGET voxhood::voxhood)
  find_package(voxhood 0.2 REQUIRED)
endif()

add_executable(voxhood-curve main.cpp)
target_link_libraries(voxhood-curve PRIVATE voxhood::voxhood)
