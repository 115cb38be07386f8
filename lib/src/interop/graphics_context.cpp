#include "interop/graphics_context.hpp"

namespace voxhood::detail {

void GraphicsContext::choose_path(Backend asked, bool always_copy, const std::function<void()>& try_sharing) {
  if (asked == Backend::cpu) {
    why_copying_ = "the CPU back end was asked for";
  } else {
    // The device comes first, since whether CUDA can run depends on it.
    try {
      try_sharing();
    } catch (const Error& error) {
      why_copying_ = "CUDA cannot share buffers with " + device_name() + " (" + error.what() + ")";
    }
    if (always_copy) why_copying_ = "copying was asked for";
    if (!why_no_cuda().empty()) why_copying_ = "CUDA cannot be used: " + std::string(why_no_cuda());
  }
  place_ = place_for(asked);
}

}  // namespace voxhood::detail
