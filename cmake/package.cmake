# What `cmake --install` and CPack give. The programs add themselves.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/voxhood)
install(DIRECTORY lib/include/ TYPE INCLUDE)
install(FILES shaders/voxhood.glsl ${VOXHOOD_SHADER_DIR}/voxhood.hlsl DESTINATION ${CMAKE_INSTALL_DATADIR}/voxhood)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
include(${CMAKE_CURRENT_LIST_DIR}/licenses.cmake)
foreach(sample cones curve frame_graph heat hello relocalise shadows soft_shadows vulkan_shadows)
  install(DIRECTORY samples/${sample} DESTINATION ${CMAKE_INSTALL_DOCDIR}/samples)
endforeach()

# Each optional library has an export of its own, so that only its users need what it depends on.
install(TARGETS voxhood voxhood_cuda_standard voxhood_map EXPORT voxhood-core
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT voxhood-core NAMESPACE voxhood:: DESTINATION ${package_folder})
foreach(part baselines cuda_standard gl io map vulkan)
  if(TARGET voxhood_${part})
    set_target_properties(voxhood_${part} PROPERTIES EXPORT_NAME ${part})
  endif()
endforeach()
foreach(part baselines gl io vulkan)
  if(TARGET voxhood_${part})
    install(TARGETS voxhood_${part} EXPORT voxhood-${part})
    install(EXPORT voxhood-${part} NAMESPACE voxhood:: DESTINATION ${package_folder})
  endif()
endforeach()

configure_package_config_file(cmake/voxhoodConfig.cmake.in voxhoodConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_DATADIR)
# Every release keeps the programs of earlier ones working.
write_basic_package_version_file(voxhoodConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/voxhoodConfig.cmake ${PROJECT_BINARY_DIR}/voxhoodConfigVersion.cmake
  DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES ${PROJECT_SOURCE_DIR}/build "${PROJECT_SOURCE_DIR}/[.]")
  include(CPack)
endif()
