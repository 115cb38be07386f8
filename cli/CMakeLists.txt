add_executable(voxhood-cli)
voxhood_source_group(voxhood-cli cli
  cloud.cpp commands.cpp estimate.cpp field_command.cpp input.cpp intersect_command.cpp main.cpp measures.cpp
  moving_mesh.cpp output.cpp pair_table.cpp report.cpp topology.cpp warnings.cpp)
set_target_properties(voxhood-cli PROPERTIES OUTPUT_NAME voxhood)
target_compile_definitions(voxhood-cli PRIVATE VOXHOOD_VERSION="${PROJECT_VERSION}")
target_link_libraries(voxhood-cli PRIVATE
  voxhood_part_build voxhood_part_sort voxhood_part_field voxhood_part_pieces voxhood_part_triangles voxhood_part_io
  voxhood_part_vxh voxhood_part_write voxhood_common glm::glm nlohmann_json::nlohmann_json)
voxhood_warn(voxhood-cli)
install(TARGETS voxhood-cli)
