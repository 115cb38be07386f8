// The plain OpenGL that any renderer has already. This one has no window, and only compute shaders.
#pragma once

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

inline void open_context() {
  EGLDeviceEXT device = nullptr;
  EGLint count = 0;
  const auto list_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  if (list_devices != nullptr) list_devices(1, &device, &count);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  const std::array version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
  if (context == EGL_NO_CONTEXT ||
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
    throw std::runtime_error("EGL found no device with OpenGL 4.5");
  }
}

inline void use_compute_shader(const std::string& source) {
  const char* const text = source.c_str();
  const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
  std::array<char, 2048> log{};
  GLint is_linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  if (is_linked == 0) throw std::runtime_error(log.data());
  glUseProgram(program);
}

template <class Element>
GLuint make_buffer(const std::vector<Element>& elements) {
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, static_cast<GLsizeiptr>(elements.size() * sizeof(Element)), elements.data(),
                    GL_DYNAMIC_DRAW);
  return buffer;
}
