#include "interop/gl/context.hpp"

#include <algorithm>

#include "interop/gl/cuda_buffer.hpp"
#include "voxhood/error.hpp"
#include "voxhood/memory.hpp"

namespace voxhood::detail {

GlContext::GlContext(const std::function<void*(const char*)>& load, const gl::InteropSettings& settings)
    : gl_(load), why_copying_(find_obstacle(settings)), place_(place_for(settings.backend)) {}

std::string GlContext::find_obstacle(const gl::InteropSettings& settings) {
  if (settings.backend == Backend::cpu) return "the CPU back end was asked for";
  std::string obstacle;
#ifdef VOXHOOD_WITH_CUDA
  // The device comes first, since whether CUDA can run depends on it.
  GLuint trial = 0;
  try {
    use_device_of_context();
    // Some systems, such as WSL, name a device and fail only here.
    trial = gl_.create_buffer(256);
    const Registration buffer = std::make_shared<CudaBuffer>(trial, false);
    set_mapped({&buffer, 1}, true, nullptr);
    set_mapped({&buffer, 1}, false, nullptr);
  } catch (const Error& error) {
    obstacle = "CUDA cannot share buffers with " + gl_.renderer() + " (" + error.what() + ")";
  }
  gl_.delete_buffer(trial);
#endif
  if (!why_no_cuda().empty()) return "CUDA cannot be used: " + std::string(why_no_cuda());
  return settings.always_copy ? "copying was asked for" : obstacle;
}

#ifdef VOXHOOD_WITH_CUDA
GlContext::Registration GlContext::registered(GLuint buffer, bool is_read_only) {
  if (is_copying()) return nullptr;
  std::erase_if(registrations_, [](const auto& entry) { return entry.second.expired(); });
  Registration known = registrations_[buffer].lock();
  if (!known) registrations_[buffer] = known = std::make_shared<CudaBuffer>(buffer, is_read_only);
  return known;
}

void GlContext::set_mapped(std::span<const Registration> buffers, bool is_mapped, Stream stream) {
  std::vector<CudaBuffer*> distinct;
  for (const Registration& buffer : buffers) {
    if (buffer) distinct.push_back(buffer.get());
  }
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  CudaBuffer::set_mapped(distinct, is_mapped, stream);
}

std::span<std::byte> GlContext::mapped_bytes(const Registration& buffer) { return buffer->bytes(); }
#else
// Without CUDA it always copies, so there are no buffers to map.
GlContext::Registration GlContext::registered(GLuint /*buffer*/, bool /*is_read_only*/) { return nullptr; }
void GlContext::set_mapped(std::span<const Registration> /*buffers*/, bool /*is_mapped*/, Stream /*stream*/) {
}
std::span<std::byte> GlContext::mapped_bytes(const Registration& /*buffer*/) { return {}; }
#endif

void GlResident::require_entered(const char* what) const {
  if (!is_entered) {
    throw Error(std::string(what) + " can be used only within an Interop::with_mapped that lists it");
  }
}

}  // namespace voxhood::detail
