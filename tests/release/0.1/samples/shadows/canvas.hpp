// The plain OpenGL that any renderer has already. This one has no window: it draws into an image through EGL.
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

inline constexpr int kSide = 512;

inline void open_canvas() {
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

  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  const auto attach = [&](GLenum place, GLenum format) {
    GLuint image = 0;
    glCreateRenderbuffers(1, &image);
    glNamedRenderbufferStorage(image, format, kSide, kSide);
    glNamedFramebufferRenderbuffer(framebuffer, place, GL_RENDERBUFFER, image);
  };
  attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
  attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
  glViewport(0, 0, kSide, kSide);
  glEnable(GL_DEPTH_TEST);
}

inline void add_shader(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* const text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  std::array<char, 2048> log{};
  GLint is_compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  if (is_compiled == 0) throw std::runtime_error(log.data());
  glAttachShader(program, shader);
}

template <class Element>
GLuint make_buffer(const std::vector<Element>& elements) {
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, static_cast<GLsizeiptr>(elements.size() * sizeof(Element)), elements.data(),
                    GL_DYNAMIC_DRAW);
  return buffer;
}

/// Red, green and blue for each pixel.
inline std::string read_pixels() {
  std::string pixels(std::size_t{3} * kSide * kSide, '\0');
  glReadPixels(0, 0, kSide, kSide, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  return pixels;
}
