# Other projects' readers open what voxhood writes. Each test is skipped where its reader is missing.
add_test(NAME cpu.trimesh COMMAND ${CMAKE_CURRENT_LIST_DIR}/trimesh_test.py $<TARGET_FILE:voxhood-cli>)
add_test(NAME cpu.remesh
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/remesh_test.py $<TARGET_FILE:voxhood-cli> ${VOXHOOD_TEST_MESHES})
set_tests_properties(cpu.trimesh cpu.remesh PROPERTIES SKIP_RETURN_CODE 77)
