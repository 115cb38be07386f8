# Other projects' readers open what voxhood writes. Each test is skipped where its reader is missing.
add_test(NAME cpu.trimesh COMMAND ${CMAKE_CURRENT_LIST_DIR}/trimesh_test.py $<TARGET_FILE:voxhood-cli>)
add_test(NAME cpu.remesh
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/remesh_test.py $<TARGET_FILE:voxhood-cli> ${VOXHOOD_TEST_MESHES})
set_tests_properties(cpu.trimesh cpu.remesh PROPERTIES SKIP_RETURN_CODE 77)

# A distribution installs OpenVDB's module for its own Python, which need not be the first on the path.
find_program(VOXHOOD_OPENVDB_PYTHON python3 HINTS /usr/bin)
include(${PROJECT_SOURCE_DIR}/cmake/openvdb.cmake)
set(vdb_test ${VOXHOOD_OPENVDB_PYTHON} ${CMAKE_CURRENT_LIST_DIR}/vdb_test.py $<TARGET_FILE:voxhood-cli>)
add_test(NAME cpu.openvdb COMMAND ${vdb_test} .vdb ${VOXHOOD_WITH_OPENVDB})
add_test(NAME cpu.nanovdb COMMAND ${vdb_test} .nvdb ${VOXHOOD_WITH_NANOVDB})
set_tests_properties(cpu.openvdb cpu.nanovdb PROPERTIES SKIP_RETURN_CODE 77)
