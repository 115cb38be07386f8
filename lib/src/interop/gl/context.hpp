#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "interop/gl/functions.hpp"
#include "interop/graphics_context.hpp"
#include "voxhood/gl/interop.hpp"

namespace voxhood::detail {

/// The link to a GL context. It is the only way to CUDA's side of a GL buffer.
class GlContext final : public GraphicsContext {
 public:
  GlContext(const std::function<void*(const char*)>& load, const gl::InteropSettings& settings);

  [[nodiscard]] const GlFunctions& gl() const { return gl_; }

  /// Null when copying. Callers that ask for the same buffer share one registration.
  Registration registered(GLuint buffer, bool is_read_only);

  [[nodiscard]] std::string device_name() const override { return gl_.renderer(); }
  [[nodiscard]] StorageLimits storage_limits() const override;
  [[nodiscard]] std::unique_ptr<GraphicsBuffer> create_buffer(std::size_t bytes) override;
  void set_mapped(std::span<const Registration> buffers, bool is_mapped, Stream stream) override;

 private:
  GlFunctions gl_;
  std::map<GLuint, std::weak_ptr<Mapping>> registrations_;
};

class GlBuffer final : public GraphicsBuffer {
 public:
  GlBuffer(GlContext& context, std::size_t bytes);
  ~GlBuffer() override;

  [[nodiscard]] GLuint name() const { return name_; }
  [[nodiscard]] Registration registration() const override { return registration_; }

  void write(std::size_t start, std::span<const std::byte> source) override {
    gl_->write(name_, start, source.size(), source.data());
  }

  void read(std::size_t start, std::span<std::byte> destination) override {
    gl_->read(name_, start, destination.size(), destination.data());
  }

 private:
  const GlFunctions* gl_;
  GLuint name_;
  Registration registration_;
};

}  // namespace voxhood::detail
