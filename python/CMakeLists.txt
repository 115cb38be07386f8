# voxhood._core, the compiled part of the Python package. pyproject.toml builds it into a wheel.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

add_library(voxhood_python_kernels OBJECT)
voxhood_source_group(voxhood_python_kernels python_kernels PORTABLE
  src/kernels/convert.cpp
  src/kernels/crop.cpp
  src/kernels/hits.cpp
  src/kernels/mesh_cells.cpp
  src/kernels/placed_points.cpp
  src/kernels/read_back.cpp
  src/kernels/shared_memory.cpp
  src/kernels/surface_queries.cpp
  src/kernels/voxel_rows.cpp)
voxhood_source_group(voxhood_python_kernels python_map PORTABLE src/kernels/any_map.cpp)
set_target_properties(voxhood_python_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(voxhood_python_kernels PUBLIC src ${PROJECT_SOURCE_DIR}/lib/src)
target_compile_options(voxhood_python_kernels PRIVATE "${VOXHOOD_ROUNDING_OPTIONS}")
target_link_libraries(voxhood_python_kernels PUBLIC voxhood::map)
voxhood_warn(voxhood_python_kernels)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN voxhood)
voxhood_source_group(_core python_module
  src/arrays/batch.cpp
  src/arrays/input.cpp
  src/arrays/mesh.cpp
  src/bind_arrays.cpp
  src/field_builds.cpp
  src/field_queries.cpp
  src/files.cpp
  src/grid_batch.cpp
  src/grid_builds.cpp
  src/grid_collisions.cpp
  src/grid_contents.cpp
  src/map.cpp
  src/module.cpp
  src/neighbors.cpp
  src/scene_object.cpp
  src/table_object.cpp
  src/triangles.cpp)
target_compile_definitions(_core PRIVATE VOXHOOD_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE voxhood_python_kernels voxhood_part_vxh voxhood::voxhood)
if(VOXHOOD_WITH_CUDA)
  target_link_libraries(_core PRIVATE CUDA::cudart_static)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Another module in the process may hold another CUDA runtime, CUB or voxhood.
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__core; local: *; };\n")
  target_link_options(_core PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
endif()
voxhood_warn(_core)

if(NOT SKBUILD)
  # Outside a wheel, the module is only there for the lint, and the kernels for nvcc to check.
  set_target_properties(_core PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()
nanobind_add_stub(voxhood_python_stub MODULE _core OUTPUT _core.pyi PYTHON_PATH $<TARGET_FILE_DIR:_core> DEPENDS _core)
install(TARGETS _core LIBRARY DESTINATION voxhood)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION voxhood)
set(CMAKE_INSTALL_DOCDIR ${SKBUILD_METADATA_DIR})
include(${PROJECT_SOURCE_DIR}/cmake/licenses.cmake)
find_file(VOXHOOD_LICENSE_nanobind LICENSE NO_DEFAULT_PATH PATHS ${nanobind_ROOT}/../../nanobind-${nanobind_VERSION}.dist-info/licenses)
voxhood_install_license(nanobind)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  voxhood_package_license(libgomp libgomp1)  # auditwheel copies it into the wheel.
endif()
