cmake_minimum_required(VERSION 3.22)
project(relocalise LANGUAGES CXX)

if(NOT TARGET voxhood::voxhood)
  find_package(voxhood 0.2 REQUIRED)
endif()
find_package(OpenMP REQUIRED)

add_executable(voxhood-relocalise main.cpp)
target_link_libraries(voxhood-relocalise PRIVATE voxhood::voxhood OpenMP::OpenMP_CXX)

if(VOXHOOD_WITH_CUDA)
  enable_language(CUDA)
  target_sources(voxhood-relocalise PRIVATE distances.cu)
  target_compile_definitions(voxhood-relocalise PRIVATE WITH_CUDA)
endif()
