# The shader code, the block that it reads, and what voxhood::gl and voxhood::vulkan have in common.
include(${PROJECT_SOURCE_DIR}/cmake/hlsl.cmake)

# The installed package sets the same variable.
set(VOXHOOD_SHADER_DIR ${PROJECT_BINARY_DIR}/shaders CACHE INTERNAL "Holds voxhood.glsl and voxhood.hlsl")
set(glsl ${PROJECT_SOURCE_DIR}/shaders/voxhood.glsl)
configure_file(${glsl} ${VOXHOOD_SHADER_DIR}/voxhood.glsl COPYONLY)
voxhood_write_hlsl(${glsl} ${PROJECT_SOURCE_DIR}/shaders/voxhood.hlsl.in ${VOXHOOD_SHADER_DIR}/voxhood.hlsl)

voxhood_embed(voxhood_part_rest ${glsl} ${VOXHOOD_SHADER_DIR}/voxhood.hlsl)
voxhood_source_group(voxhood_part_rest interop
  src/interop/block_layout.cpp
  src/interop/graphics_context.cpp
  src/interop/grid_buffer.cpp
  src/interop/resident.cpp
  src/interop/resident_grid.cpp
  src/interop/shader_layout.cpp
  src/interop/shader_source.cpp)
