# What the programs and the tests share. Like them, it sees only the library's public headers.
add_library(voxhood_common INTERFACE)
target_include_directories(voxhood_common INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(voxhood_common INTERFACE CLI11::CLI11)
# On Windows, this manifest makes arguments and narrow paths UTF-8. MinGW takes it only as a resource.
if(MSVC)
  target_sources(voxhood_common INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/utf8.manifest)
elseif(WIN32)
  enable_language(RC)
  target_sources(voxhood_common INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/utf8.rc)
endif()

if(VOXHOOD_TESTS)
  add_library(voxhood_shapes STATIC probes.cpp shapes.cpp)
  target_link_libraries(voxhood_shapes PUBLIC voxhood_common voxhood::io glm::glm)
  voxhood_warn(voxhood_shapes)
endif()

if(NOT VOXHOOD_VIEWER OR NOT TARGET voxhood::gl)
  return()
endif()
find_package(OpenGL QUIET COMPONENTS EGL)
find_program(GLAD glad)
if(NOT OpenGL_EGL_FOUND OR NOT GLAD)
  message(STATUS "voxhood: EGL or glad was not found, so the viewer is not built; see docs/development.md")
  return()
endif()
enable_language(C)

set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=4.5 --extensions= --out-path ${glad} c VERBATIM)
add_library(voxhood_glad STATIC ${glad}/src/gl.c)
target_include_directories(voxhood_glad SYSTEM PUBLIC ${glad}/include)

add_library(voxhood_common_gl STATIC)
voxhood_source_group(voxhood_common_gl common_gl gl/headless_context.cpp gl/objects.cpp)
target_link_libraries(voxhood_common_gl PUBLIC voxhood_common voxhood_glad glm::glm voxhood::gl PRIVATE OpenGL::EGL)
voxhood_warn(voxhood_common_gl)
