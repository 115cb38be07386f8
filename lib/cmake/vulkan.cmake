# voxhood::vulkan. It links no Vulkan library: the functions come from the renderer's loader.
if(NOT VOXHOOD_VULKAN)
  return()
endif()
find_path(VULKAN_HEADERS vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include Include)
if(NOT VULKAN_HEADERS)
  message(STATUS "voxhood: vulkan/vulkan_core.h was not found, so voxhood::vulkan is not built")
  return()
endif()

# Vulkan's structs are meant to be left partly zero.
function(voxhood_allow_vulkan_structs target source)
  set_property(SOURCE ${source} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
    $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-missing-field-initializers>)
endfunction()

voxhood_library(voxhood_vulkan STATIC)
add_library(voxhood::vulkan ALIAS voxhood_vulkan)
# The last source includes <windows.h>, whose macros the others need not see.
voxhood_source_group(voxhood_vulkan vulkan
  src/interop/vulkan/buffer.cpp
  src/interop/vulkan/context.cpp
  src/interop/vulkan/cuda_importer.cpp
  src/interop/vulkan/device.cpp
  src/interop/vulkan/interop.cpp
  src/interop/vulkan/shared_buffer.cpp
  src/interop/vulkan/shared_grid.cpp
  src/interop/vulkan/exporter.cpp)
voxhood_allow_vulkan_structs(voxhood_vulkan ${CMAKE_CURRENT_BINARY_DIR}/groups/vulkan.cpp)
target_include_directories(voxhood_vulkan SYSTEM PUBLIC $<BUILD_INTERFACE:${VULKAN_HEADERS}>)
target_compile_definitions(voxhood_vulkan PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(voxhood_vulkan PUBLIC voxhood::voxhood)
if(VOXHOOD_WITH_CUDA)
  target_compile_definitions(voxhood_vulkan PRIVATE VOXHOOD_WITH_CUDA)
  target_link_libraries(voxhood_vulkan PRIVATE CUDA::cudart_static)
endif()
