# run.py builds these with Clang. In other builds they only give the lint a compile command.
foreach(parser binvox gltf mtl obj off pcd ply stl vox vxh xyz)
  add_executable(fuzz-${parser} EXCLUDE_FROM_ALL fuzz.cpp)
  target_compile_definitions(fuzz-${parser} PRIVATE VOXHOOD_FUZZ_PARSER="${parser}")
  target_include_directories(fuzz-${parser} PRIVATE ${PROJECT_SOURCE_DIR}/lib/src ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz-${parser} PRIVATE voxhood::io ZLIB::ZLIB)
  target_link_options(fuzz-${parser} PRIVATE -fsanitize=fuzzer)
endforeach()
