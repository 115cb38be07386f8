#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "interop/gl/functions.hpp"
#include "voxhood/detail/exec/context.hpp"
#include "voxhood/gl/interop.hpp"

namespace voxhood::detail {

class CudaBuffer;

/// What an Interop and its objects share. It decides between mapping and copying, and is the only way to
/// CUDA's side of a buffer.
class GlContext {
 public:
  using Registration = std::shared_ptr<CudaBuffer>;

  GlContext(const std::function<void*(const char*)>& load, const gl::InteropSettings& settings);

  [[nodiscard]] const GlFunctions& gl() const { return gl_; }
  [[nodiscard]] Backend backend() const { return place_.backend(); }

  /// Mapped buffers tie all work to the device that drives the GL context. Copies work from any.
  [[nodiscard]] Place place() const { return is_copying() ? place_for(backend()) : place_; }

  [[nodiscard]] const std::string& why_copying() const { return why_copying_; }
  [[nodiscard]] bool is_copying() const { return !why_copying_.empty(); }

  /// Null when copying. Callers that ask for the same buffer share one registration.
  Registration registered(GLuint buffer, bool is_read_only);

  /// A buffer may come twice, or be null.
  static void set_mapped(std::span<const Registration> buffers, bool is_mapped, Stream stream);
  static std::span<std::byte> mapped_bytes(const Registration& buffer);

  bool is_mapping = false;

 private:
  [[nodiscard]] std::string find_obstacle(const gl::InteropSettings& settings);

  GlFunctions gl_;
  std::map<GLuint, std::weak_ptr<CudaBuffer>> registrations_;
  std::string why_copying_;
  Place place_;
};

/// A grid, a field or a mesh as Interop::with_mapped sees it. with_mapped calls the virtual functions in
/// order.
class GlResident {
 public:
  explicit GlResident(std::shared_ptr<GlContext> context) : context_(std::move(context)) {}
  GlResident(const GlResident&) = delete;
  GlResident& operator=(const GlResident&) = delete;
  virtual ~GlResident() = default;

  [[nodiscard]] GlContext& context() const { return *context_; }

  /// Adds the buffers to map.
  virtual void prepare(std::vector<GlContext::Registration>& buffers) = 0;

  /// When they are mapped.
  virtual void enter(Stream stream) = 0;

  /// After the work, while they are still mapped.
  virtual void settle(Stream /*stream*/) {}

  /// When they are GL's again.
  virtual void leave(Stream stream) = 0;

  void require_entered(const char* what) const;

  bool is_entered = false;

 private:
  std::shared_ptr<GlContext> context_;
};

}  // namespace voxhood::detail
