cmake_minimum_required(VERSION 3.22)
project(soft_shadows LANGUAGES CXX)

if(NOT TARGET voxhood::gl)
  find_package(voxhood 0.2 REQUIRED COMPONENTS gl)
endif()
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(voxhood-soft_shadows main.cpp)
target_link_libraries(voxhood-soft_shadows PRIVATE voxhood::gl OpenGL::OpenGL OpenGL::EGL)
