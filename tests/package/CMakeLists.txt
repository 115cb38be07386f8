# Projects outside the checkout, which use voxhood as its users do.
set(package_test ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py)
set(toolkit -DVOXHOOD_CUDA=${VOXHOOD_WITH_CUDA})
if(VOXHOOD_WITH_CUDA)
  list(APPEND toolkit -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER} -DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..)
endif()

# This is also where the library is compiled for the oldest GPU, and without Highway.
add_test(NAME cpu.fetched
  COMMAND ${package_test} fetched -- ${toolkit} -DCMAKE_CUDA_ARCHITECTURES=75-real -DVOXHOOD_HIGHWAY=OFF)
set_tests_properties(cpu.fetched PROPERTIES PROCESSORS 2 COST 1000 TIMEOUT 3600)

# Never built: it gives the lint the consumer's compile commands.
add_library(voxhood_consumer_sources OBJECT EXCLUDE_FROM_ALL consumer/main.cpp consumer/map_only.cpp consumer/plugin.cpp)
target_link_libraries(voxhood_consumer_sources PRIVATE voxhood::voxhood)

if(NOT VOXHOOD_INSTALL)
  return()
endif()

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
set(outside_options ${toolkit} -DCMAKE_CUDA_ARCHITECTURES=75 "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")
# Mesa keeps memory until the process ends.
set(no_leak_check ASAN_OPTIONS=detect_leaks=0)

add_test(NAME cpu.unpacked COMMAND ${package_test} unpack ${PROJECT_BINARY_DIR} ${prefix})
set_tests_properties(cpu.unpacked PROPERTIES FIXTURES_SETUP package ENVIRONMENT ${no_leak_check})
add_test(NAME cpu.installed COMMAND ${package_test} installed ${prefix} ${VOXHOOD_STARTERS} -- ${outside_options})
set_tests_properties(cpu.installed PROPERTIES FIXTURES_REQUIRED package ENVIRONMENT ${no_leak_check})

# The programs and answers of earlier releases, against today's package; see ../release/README.md.
set(release_test ${PROJECT_SOURCE_DIR}/tests/release/release_test.py)
set(release_build ${CMAKE_CURRENT_BINARY_DIR}/release)

function(voxhood_release_test backend name fixture)
  add_test(NAME ${backend}.release.${name} COMMAND ${release_test} ${name} ${ARGN})
  set_tests_properties(${backend}.release.${name} PROPERTIES
    FIXTURES_REQUIRED "${fixture}" ENVIRONMENT "VOXHOOD_TEST_BACKEND=${backend};${no_leak_check}" SKIP_RETURN_CODE 77)
endfunction()

voxhood_release_test(cpu unedited "")
voxhood_release_test(cpu flags package ${prefix} $<TARGET_FILE_DIR:voxhood-cli>)
voxhood_release_test(cpu build package ${prefix} ${release_build}
  -- ${outside_options} -DEXPECT_CUDA=${VOXHOOD_WITH_CUDA} -DEXPECT_GL=$<TARGET_EXISTS:voxhood::gl>)
set_tests_properties(cpu.release.build PROPERTIES FIXTURES_SETUP release)
foreach(backend cpu cuda)
  voxhood_release_test(${backend} cli package ${prefix})
  voxhood_release_test(${backend} glsl release ${release_build})
  voxhood_release_test(${backend} meshes release ${release_build} ${VOXHOOD_TEST_MESHES})
  voxhood_release_test(${backend} programs release ${release_build})
  voxhood_release_test(${backend} vxh release ${release_build})
endforeach()
