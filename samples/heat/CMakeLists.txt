cmake_minimum_required(VERSION 3.22)
project(heat LANGUAGES CXX)

if(NOT TARGET voxhood::gl)
  find_package(voxhood 0.2 REQUIRED COMPONENTS gl io)
endif()
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(voxhood-heat main.cpp)
target_link_libraries(voxhood-heat PRIVATE voxhood::gl voxhood::io OpenGL::OpenGL OpenGL::EGL)
