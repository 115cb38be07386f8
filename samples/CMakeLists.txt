add_executable(voxhood-demo demo/main.cpp)
target_compile_definitions(voxhood-demo PRIVATE VOXHOOD_ASSETS="${PROJECT_SOURCE_DIR}/assets")
target_link_libraries(voxhood-demo PRIVATE voxhood_part_build voxhood_part_vxh voxhood_part_io voxhood_common)
voxhood_warn(voxhood-demo)

add_executable(voxhood-spheres spheres/main.cpp)
target_link_libraries(voxhood-spheres PRIVATE voxhood::voxhood voxhood_common glm::glm)
voxhood_warn(voxhood-spheres)

add_executable(voxhood-cloth)
voxhood_source_group(voxhood-cloth cloth cloth/cloth.cpp cloth/main.cpp cloth/self_collision.cpp)
target_compile_definitions(voxhood-cloth PRIVATE VOXHOOD_ASSETS="${PROJECT_SOURCE_DIR}/assets")
target_link_libraries(voxhood-cloth PRIVATE voxhood::io voxhood_common glm::glm)
voxhood_warn(voxhood-cloth)

find_package(Bullet QUIET)
if(BULLET_FOUND)
  add_executable(voxhood-bullet)
  voxhood_source_group(voxhood-bullet bullet
    bullet/field_algorithm.cpp bullet/field_contacts.cpp bullet/field_shape.cpp
    bullet/main.cpp bullet/report.cpp bullet/scenes.cpp)
  target_include_directories(voxhood-bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(voxhood-bullet PRIVATE voxhood::io voxhood_common ${BULLET_LIBRARIES})
  voxhood_warn(voxhood-bullet)
else()
  message(STATUS "voxhood: Bullet was not found, so its sample is not built")
endif()

# Each of these is a project of its own, which also builds against the installed package.
set(starters curve hello relocalise)
find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
if(TARGET voxhood::gl AND TARGET OpenGL::OpenGL AND TARGET OpenGL::EGL)
  list(APPEND starters cones heat shadows soft_shadows)
endif()
find_package(Vulkan QUIET)
if(TARGET voxhood::vulkan AND TARGET Vulkan::Vulkan AND Vulkan_GLSLANG_VALIDATOR_EXECUTABLE)
  list(APPEND starters vulkan_shadows)
elseif(TARGET voxhood::vulkan)
  message(STATUS "voxhood: Vulkan's loader or glslangValidator was not found, so voxhood::vulkan is not tested")
endif()
if(VOXHOOD_WITH_CUDA)
  list(APPEND starters frame_graph)
endif()
foreach(starter ${starters})
  add_subdirectory(${starter})
  voxhood_warn(voxhood-${starter})
endforeach()
if(TARGET voxhood-vulkan_shadows)
  voxhood_allow_vulkan_structs(voxhood-vulkan_shadows ${CMAKE_CURRENT_SOURCE_DIR}/vulkan_shadows/main.cpp)
endif()
set(VOXHOOD_STARTERS ${starters} PARENT_SCOPE)

if(VOXHOOD_TESTS)
  add_library(voxhood_manual OBJECT
    manual/colors.cpp manual/contacts.cpp manual/fields.cpp manual/host.cpp manual/levels.cpp
    manual/neighbors.cpp manual/pieces.cpp manual/precision.cpp manual/shaders.cpp manual/triangles.cpp
    $<$<BOOL:${VOXHOOD_WITH_CUDA}>:manual/kernels.cu>)
  target_link_libraries(voxhood_manual PRIVATE voxhood::baselines voxhood::io voxhood::map glm::glm)
endif()
