# Builds one release's frozen programs against an installed package. What follows the tool chain is here, since
# the frozen project cannot change. release_test.py configures it.
cmake_minimum_required(VERSION 3.22)
project(released_programs LANGUAGES CXX)

set(RELEASE 0.1 CACHE STRING "The folder of the release")

# bin/ holds all that a run needs of this build, and can be moved to another machine.
set(bin ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${bin}>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${bin}>)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# This follows CMAKE_CXX_FLAGS, so sanitizers stay on while an optimisation level there is overridden.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-O0>)

find_package(voxhood ${RELEASE} REQUIRED)
add_subdirectory(../${RELEASE} frozen)
configure_file(${VOXHOOD_GLSL_DIR}/voxhood.glsl ${bin}/voxhood.glsl COPYONLY)

# The frozen project leaves out what the package lacks, which would hide a part that was lost by mistake.
if(EXPECT_CUDA AND NOT VOXHOOD_WITH_CUDA)
  message(FATAL_ERROR "EXPECT_CUDA is set, but the package has no CUDA back end")
endif()
if(EXPECT_GL AND NOT TARGET voxhood::gl)
  message(FATAL_ERROR "EXPECT_GL is set, but the package has no voxhood::gl")
endif()
file(GENERATE OUTPUT ${bin}/package.json
  CONTENT "{\"cuda\": $<BOOL:${VOXHOOD_WITH_CUDA}>, \"gl\": $<TARGET_EXISTS:voxhood::gl>}\n")

# These include voxhood.hpp anyway and have the same flags, so they can share it precompiled.
target_precompile_headers(voxhood-hello PRIVATE <voxhood/voxhood.hpp>)
foreach(program direct voxhood-curve voxhood-glsl voxhood-grids voxhood-shadows)
  if(TARGET ${program})
    target_precompile_headers(${program} REUSE_FROM voxhood-hello)
  endif()
endforeach()
