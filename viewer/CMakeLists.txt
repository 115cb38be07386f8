find_package(glfw3 3.3 QUIET)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(IMGUI QUIET IMPORTED_TARGET imgui)
  pkg_check_modules(STB QUIET IMPORTED_TARGET GLOBAL stb)
endif()
find_path(IMGUI_BACKEND_SOURCES imgui_impl_glfw.cpp PATH_SUFFIXES backends
  PATHS /usr/share/doc/libimgui-dev/examples ${PROJECT_BINARY_DIR}/imgui/usr/share/doc/libimgui-dev/examples)
find_path(IMGUI_BACKEND_HEADERS imgui_impl_glfw.h PATH_SUFFIXES backends
  HINTS ${IMGUI_INCLUDE_DIRS} ${IMGUI_BACKEND_SOURCES})
foreach(need glfw3_FOUND IMGUI_FOUND STB_FOUND IMGUI_BACKEND_SOURCES IMGUI_BACKEND_HEADERS)
  if(NOT ${need})
    string(REPLACE _FOUND "" need ${need})
    message(STATUS "voxhood: ${need} was not found, so the viewer is not built; see docs/development.md")
    return()
  endif()
endforeach()
find_package(Threads REQUIRED)

# Without these, the viewer uses ImGui's own font.
set(font_folders /usr/share/fonts/opentype/inter /usr/share/fonts/truetype/dejavu)
find_file(VOXHOOD_FONT NAMES Inter-Regular.otf DejaVuSans.ttf PATHS ${font_folders})
find_file(VOXHOOD_BOLD_FONT NAMES Inter-SemiBold.otf DejaVuSans-Bold.ttf PATHS ${font_folders})

add_library(voxhood_imgui STATIC
  ${IMGUI_BACKEND_SOURCES}/imgui_impl_glfw.cpp ${IMGUI_BACKEND_SOURCES}/imgui_impl_opengl3.cpp)
target_include_directories(voxhood_imgui SYSTEM PUBLIC ${IMGUI_BACKEND_HEADERS})
# Its own loader needs GLX, which a machine with no display may lack.
target_compile_definitions(voxhood_imgui PRIVATE IMGUI_IMPL_OPENGL_LOADER_CUSTOM GLFW_INCLUDE_NONE)
target_compile_options(voxhood_imgui PRIVATE -include glad/gl.h)
target_link_libraries(voxhood_imgui PUBLIC PkgConfig::IMGUI PkgConfig::STB glfw voxhood_glad)

add_executable(voxhood-view)
voxhood_source_group(voxhood-view viewer
  app.cpp
  baseline_job.cpp
  camera_words.cpp
  field_maker.cpp
  headless.cpp
  highlight_pass.cpp
  input.cpp
  inspector.cpp
  intersection_finder.cpp
  main.cpp
  mesh_pass.cpp
  model_files.cpp
  models.cpp
  original.cpp
  original_pass.cpp
  panels/controls.cpp
  panels/field.cpp
  panels/interface.cpp
  panels/lookup.cpp
  panels/table.cpp
  panels/widgets.cpp
  pour.cpp
  renderer.cpp
  save_target.cpp
  shaders.cpp
  timeline.cpp
  window.cpp
  world.cpp)
set(shaders
  camera deform field_rays field_surface highlight inspect light marker mesh original screen slice surface
  trace voxel_rays voxel_surface)
list(TRANSFORM shaders REPLACE .+ ${PROJECT_SOURCE_DIR}/shaders/viewer/\\0.glsl)
target_include_directories(voxhood-view PRIVATE .)
voxhood_embed(voxhood-view ${shaders})
target_compile_definitions(voxhood-view PRIVATE VOXHOOD_FONT="${VOXHOOD_FONT}" VOXHOOD_BOLD_FONT="${VOXHOOD_BOLD_FONT}")
target_link_libraries(voxhood-view PRIVATE
  voxhood::baselines voxhood::io voxhood_imgui voxhood_common_gl Threads::Threads)
voxhood_warn(voxhood-view)
install(TARGETS voxhood-view)
