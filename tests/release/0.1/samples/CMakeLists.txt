# But for this file and demo_and_spheres.cpp, all in this folder is a copy from the release.
add_executable(voxhood-demo-and-spheres demo_and_spheres.cpp)
target_compile_definitions(voxhood-demo-and-spheres PRIVATE VOXHOOD_ASSETS="assets")
target_link_libraries(voxhood-demo-and-spheres PRIVATE voxhood::io CLI11::CLI11 glm::glm)

add_subdirectory(curve)
add_subdirectory(hello)
add_subdirectory(relocalise)
if(voxhood_gl_FOUND)
  add_subdirectory(shadows)
endif()
if(VOXHOOD_WITH_CUDA)
  add_subdirectory(frame_graph)
endif()

# voxhood-package links it.
add_library(voxhood_manual OBJECT manual/host.cpp $<$<BOOL:${VOXHOOD_WITH_CUDA}>:manual/kernels.cu>)
target_link_libraries(voxhood_manual PRIVATE voxhood::baselines voxhood::io voxhood::map glm::glm)
