# The tests of voxhood::vulkan and of the shader code's languages. Their shaders are compiled into the program, so
# that it needs nothing but Vulkan's loader where it runs.
if(NOT TARGET voxhood-vulkan_shadows)
  return()
endif()
find_package(Vulkan REQUIRED)

set(spirv ${CMAKE_CURRENT_BINARY_DIR}/spirv)
set(questions ${CMAKE_CURRENT_LIST_DIR}/questions)
file(MAKE_DIRECTORY ${spirv})
# In later versions of SPIR-V, glslang 12 declares HLSL's buffers wrongly.
set(glslang ${Vulkan_GLSLANG_VALIDATOR_EXECUTABLE} --quiet -x --target-env vulkan1.1 -I${VOXHOOD_SHADER_DIR})
add_custom_command(OUTPUT ${spirv}/glsl.inc COMMAND ${glslang} -o ${spirv}/glsl.inc ${questions}.comp
  DEPENDS ${questions}.comp ${VOXHOOD_SHADER_DIR}/voxhood.glsl VERBATIM)
add_custom_command(OUTPUT ${spirv}/hlsl.inc COMMAND ${glslang} -D -S comp -e main -o ${spirv}/hlsl.inc ${questions}.hlsl
  DEPENDS ${questions}.hlsl ${VOXHOOD_SHADER_DIR}/voxhood.hlsl VERBATIM)
# The source lies beside the words that it includes. There the lint, which would take long over them, leaves it out.
configure_file(vulkan/spirv.cpp.in ${spirv}/spirv.cpp COPYONLY)
target_sources(voxhood-tests PRIVATE ${spirv}/spirv.cpp ${spirv}/glsl.inc ${spirv}/hlsl.inc)

set(compile_slang ${CMAKE_CURRENT_LIST_DIR}/compile_slang.py)
if(NOT EXISTS "${VOXHOOD_SLANG_LIBRARY}")
  execute_process(COMMAND ${compile_slang} OUTPUT_VARIABLE found ERROR_QUIET)
  set(VOXHOOD_SLANG_LIBRARY "${found}" CACHE FILEPATH "Slang's compiler as a shared library, for the tests" FORCE)
endif()
if(VOXHOOD_SLANG_LIBRARY)
  # Mesa 22 fails on the OpCopyLogical of later versions.
  add_custom_command(OUTPUT ${spirv}/slang.inc
    COMMAND ${compile_slang} ${VOXHOOD_SLANG_LIBRARY} ${spirv}/slang.inc -lang slang ${questions}.hlsl
            -I ${VOXHOOD_SHADER_DIR} -target spirv -profile spirv_1_3 -entry main -stage compute -O0
    DEPENDS ${questions}.hlsl ${VOXHOOD_SHADER_DIR}/voxhood.hlsl ${compile_slang} VERBATIM)
  target_sources(voxhood-tests PRIVATE ${spirv}/slang.inc)
  set_property(SOURCE ${spirv}/spirv.cpp PROPERTY COMPILE_DEFINITIONS VOXHOOD_WITH_SLANG)
else()
  message(STATUS "voxhood: the Python package slangpy was not found, so voxhood.hlsl is not tested as Slang")
endif()

voxhood_source_group(voxhood-tests vulkan_tests
  vulkan/harness.cpp
  vulkan/interop_test.cpp
  vulkan/language_test.cpp)
set(vulkan_tests ${CMAKE_CURRENT_BINARY_DIR}/groups/vulkan_tests.cpp)
voxhood_allow_vulkan_structs(voxhood-tests ${vulkan_tests})
target_link_libraries(voxhood-tests PRIVATE voxhood::vulkan Vulkan::Vulkan)
if(VOXHOOD_WITH_CUDA)
  target_link_libraries(voxhood-tests PRIVATE CUDA::cudart_static)
  set_property(SOURCE ${vulkan_tests} PROPERTY COMPILE_DEFINITIONS VOXHOOD_WITH_CUDA)
endif()

foreach(backend cpu cuda)
  # Mesa keeps memory until the process ends.
  voxhood_test(${backend} vulkan ASAN_OPTIONS=detect_leaks=0)
  # The validation layers, if the environment turns them on, only print.
  set_tests_properties(${backend}.vulkan PROPERTIES FAIL_REGULAR_EXPRESSION "Validation Error" TIMEOUT 600)
endforeach()
