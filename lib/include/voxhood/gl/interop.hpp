// Shares buffers between OpenGL 4.3 and a back end. Every call in voxhood::gl, destructors included, needs
// a current context: the one that the Interop was made in, or one that shares its objects. voxhood loads no
// GL library, and leaves the context's state unchanged.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "voxhood/backend.hpp"
#include "voxhood/shader_source.hpp"

namespace voxhood::detail {
class GlContext;
class Resident;
}  // namespace voxhood::detail

namespace voxhood::gl {

using voxhood::glsl_source;

/// What a SharedGrid, a SharedField and a SharedMesh have in common. Move-only.
class Shared {
 public:
  Shared(Shared&& other) noexcept;
  Shared& operator=(Shared&& other) noexcept;
  ~Shared();

 protected:
  explicit Shared(std::shared_ptr<detail::Resident> resident);
  [[nodiscard]] detail::Resident& resident() const;

 private:
  friend class Interop;

  std::shared_ptr<detail::Resident> resident_;
};

struct InteropSettings {
  Backend backend = Backend::automatic;

  /// Copy through host memory even where CUDA could work in GL's buffers.
  bool always_copy = false;
};

/// The link between a GL context and a back end. Copies share one link.
class Interop {
 public:
  /// `load` finds a GL function by name, as glfwGetProcAddress, SDL_GL_GetProcAddress and eglGetProcAddress
  /// do. If a CUDA device drives the context, it becomes the thread's current device. Throws if the context
  /// is older than 4.3, or CUDA is asked for by name and cannot be used.
  template <class Function, class Letter>
  explicit Interop(Function* (*load)(const Letter*), const InteropSettings& settings = {})
      : Interop(load == nullptr ? Load() : Load([load](const char* name) {
                  return reinterpret_cast<void*>(load(reinterpret_cast<const Letter*>(name)));
                }),
                settings) {}

  /// Backend::cpu or Backend::cuda.
  [[nodiscard]] Backend backend() const;

  /// Why data is copied through host memory; empty if CUDA works in GL's buffers.
  [[nodiscard]] std::string_view why_copying() const;

  /// Maps grids, fields and meshes for the back end, calls `work`, and returns them to GL, even if `work`
  /// throws. What `work` enqueues on the stream runs after GL's earlier commands and before its later ones.
  /// The call waits only if data is copied through the host, or a grid or field has grown.
  void with_mapped(const std::vector<std::reference_wrapper<Shared>>& objects,
                   const std::function<void()>& work, Stream stream = nullptr) const;

 private:
  friend class SharedField;
  friend class SharedGrid;
  friend class SharedMesh;

  using Load = std::function<void*(const char*)>;

  Interop(const Load& load, const InteropSettings& settings);

  /// Throws if the interop has been moved from.
  [[nodiscard]] const std::shared_ptr<detail::GlContext>& context() const;

  std::shared_ptr<detail::GlContext> context_;
};

}  // namespace voxhood::gl
