# All programs of release 0.1, as one project that knows voxhood only as an installed package.
cmake_minimum_required(VERSION 3.22)
project(release_0_1 LANGUAGES CXX)

find_package(voxhood 0.1 REQUIRED COMPONENTS baselines io OPTIONAL_COMPONENTS gl)
find_package(CLI11 REQUIRED)
find_package(glm REQUIRED)
if(VOXHOOD_WITH_CUDA)
  enable_language(CUDA)
endif()

add_subdirectory(checks)
add_subdirectory(consumer)
add_subdirectory(package)
add_subdirectory(samples)
