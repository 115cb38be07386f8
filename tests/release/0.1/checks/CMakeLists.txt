# Programs that were written for these tests, on the release's public interface.
add_executable(voxhood-grids grids.cpp)
target_link_libraries(voxhood-grids PRIVATE voxhood::io)

if(voxhood_gl_FOUND)
  find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
  add_executable(voxhood-glsl glsl.cpp)
  target_link_libraries(voxhood-glsl PRIVATE voxhood::baselines voxhood::gl voxhood::io OpenGL::OpenGL OpenGL::EGL)
endif()
