cmake_minimum_required(VERSION 3.22)
project(vulkan_shadows LANGUAGES CXX)

if(NOT TARGET voxhood::vulkan)
  find_package(voxhood 0.2 REQUIRED COMPONENTS vulkan)
endif()
find_package(Vulkan REQUIRED)
if(NOT Vulkan_GLSLANG_VALIDATOR_EXECUTABLE)
  message(FATAL_ERROR "This sample needs glslangValidator, from the Vulkan SDK or the package glslang-tools")
endif()

add_executable(voxhood-vulkan_shadows main.cpp)
target_link_libraries(voxhood-vulkan_shadows PRIVATE voxhood::vulkan Vulkan::Vulkan)

# Each shader becomes a list of SPIR-V words, which main.cpp includes.
foreach(shader scene.vert scene.frag)
  add_custom_command(OUTPUT ${shader}.inc
    COMMAND ${Vulkan_GLSLANG_VALIDATOR_EXECUTABLE} --quiet -V -x -I${VOXHOOD_SHADER_DIR} -o ${shader}.inc
            ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
    DEPENDS ${shader} ${VOXHOOD_SHADER_DIR}/voxhood.glsl VERBATIM)
  target_sources(voxhood-vulkan_shadows PRIVATE ${shader}.inc)
endforeach()
target_include_directories(voxhood-vulkan_shadows PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
