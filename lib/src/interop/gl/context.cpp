#include "interop/gl/context.hpp"

#include "interop/gl/cuda_buffer.hpp"

namespace voxhood::detail {

GlContext::GlContext(const std::function<void*(const char*)>& load, const gl::InteropSettings& settings)
    : gl_(load) {
  choose_path(settings.backend, settings.always_copy, [&] {
#ifdef VOXHOOD_WITH_CUDA
    use_device_of_context();
    // Some systems, such as WSL, name a device and fail only here.
    const GlBuffer trial(*this, 256);
    const Registration buffer = trial.registration();
    set_mapped({&buffer, 1}, true, nullptr);
    set_mapped({&buffer, 1}, false, nullptr);
#endif
  });
}

StorageLimits GlContext::storage_limits() const {
  return {gl_.integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT),
          gl_.integer(GL_MAX_SHADER_STORAGE_BLOCK_SIZE)};
}

std::unique_ptr<GraphicsBuffer> GlContext::create_buffer(std::size_t bytes) {
  return std::make_unique<GlBuffer>(*this, bytes);
}

#ifdef VOXHOOD_WITH_CUDA
Registration GlContext::registered(GLuint buffer, bool is_read_only) {
  if (is_copying()) return nullptr;
  std::erase_if(registrations_, [](const auto& entry) { return entry.second.expired(); });
  Registration known = registrations_[buffer].lock();
  if (!known) registrations_[buffer] = known = std::make_shared<CudaBuffer>(buffer, is_read_only);
  return known;
}

void GlContext::set_mapped(std::span<const Registration> buffers, bool is_mapped, Stream stream) {
  if (is_mapped) gl_.finish_shader_writes();
  CudaBuffer::set_mapped(distinct<CudaBuffer>(buffers), is_mapped, stream);
}
#else
// Without CUDA it always copies, so there are no buffers to map.
Registration GlContext::registered(GLuint /*buffer*/, bool /*is_read_only*/) { return nullptr; }

void GlContext::set_mapped(std::span<const Registration> /*buffers*/, bool is_mapped, Stream /*stream*/) {
  if (is_mapped) gl_.finish_shader_writes();
}
#endif

GlBuffer::GlBuffer(GlContext& context, std::size_t bytes)
    : gl_(&context.gl()), name_(gl_->create_buffer(bytes)) {
  try {
    registration_ = context.registered(name_, /*is_read_only=*/false);
  } catch (...) {
    gl_->delete_buffer(name_);
    throw;
  }
}

GlBuffer::~GlBuffer() {
  registration_.reset();
  gl_->delete_buffer(name_);
}

}  // namespace voxhood::detail
