#include "common/gl/headless_context.hpp"

#include <glad/gl.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <span>

#include "voxhood/error.hpp"

namespace voxhood::view {

HeadlessContext::HeadlessContext() {
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  const auto list_devices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(load("eglQueryDevicesEXT"));
  if (list_devices != nullptr) list_devices(devices.size(), devices.data(), &count);
  for (EGLDeviceEXT device : std::span(devices).first(static_cast<std::size_t>(count))) {
    if (try_display(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr))) return;
  }
  if (try_display(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr))) return;
  throw Error("EGL found no device with OpenGL 4.5; install a GPU's driver, or Mesa");
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

HeadlessContext::Function* HeadlessContext::load(const char* name) { return eglGetProcAddress(name); }

bool HeadlessContext::try_display(void* display) {
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
    return false;
  }
  constexpr std::array<EGLint, 5> kWanted{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                          EGL_NONE};
  display_ = display;
  context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kWanted.data());
  return context_ != EGL_NO_CONTEXT &&
         eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE &&
         gladLoadGL(load) != 0;
}

}  // namespace voxhood::view
