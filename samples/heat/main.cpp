// A float for each voxel, kept through a carve, a union, a file and a rebuild, and then read by a shader.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <iostream>
#include <voxhood/gl.hpp>
#include <voxhood/io.hpp>
#include <voxhood/voxhood.hpp>

using namespace voxhood;

constexpr const char* kShader = R"(
layout(local_size_x = 1) in;
layout(std430, binding = 1) readonly buffer Heat { float heat[]; };
layout(std430, binding = 2) buffer Probe { float x; };  // A voxel's x goes in, and its heat comes out.
void main() {
  uint index = voxhood_index_of_voxel(0, ivec3(x, 0, 0));
  x = index == VOXHOOD_NO_INDEX ? -1.0 : heat[index];
})";

int main() try {
  // A rod whose voxels are at 20 degrees, but for two.
  const std::vector<Int3> rod{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}};
  Voxelizer voxelizer;
  Grid grid;
  grid.add_layer<float>("heat", 20, OnRebuild::keep);
  voxelizer.build_voxels(grid, rod);
  voxelizer.scatter_layer(grid, "heat", std::span(rod).first(2), std::vector<float>{90, 60});

  Editor editor;
  editor.carve(grid, Sphere{{1.5, 0.5, 0.5}, 0.5});  // Voxel 1 goes, and its heat with it.
  Grid handle;
  voxelizer.build_voxels(handle, std::vector<Int3>{{4, 0, 0}});
  Grid joined;
  editor.build(joined, Union{grid, handle});
  io::write_voxels(joined, "heat.vxh");

  // A renderer has its OpenGL context already. This one has no window.
  EGLDeviceEXT device = nullptr;
  EGLint count = 0;
  reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  const std::array version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, version.data()));

  const gl::Interop interop(eglGetProcAddress);
  gl::SharedGrid shared(interop, {});
  interop.with_mapped({shared}, [&] {
    shared.grid() = io::read_voxels("heat.vxh");
    voxelizer.build_voxels(shared.grid(), rod);  // Voxel 0 stays hot, 1 comes back cold, and 4 goes.
  });
  shared.bind(0);
  shared.bind_writable(1, "heat");

  const std::string source = "#version 430 core\n" + std::string(gl::glsl_source()) + kShader;
  const char* const text = source.c_str();
  glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text));
  GLuint probe = 0;
  glCreateBuffers(1, &probe);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, probe);
  std::vector<float> answers{0, 1, 4};
  for (float& answer : answers) {
    glNamedBufferData(probe, sizeof answer, &answer, GL_STREAM_READ);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(probe, 0, sizeof answer, &answer);
  }
  std::cout << "voxels 0, 1 and 4: " << answers[0] << ", " << answers[1] << ", " << answers[2] << '\n';
  return answers == std::vector<float>{90, 20, -1} ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
