#include "voxhood/backend.hpp"

#include <string>

#include "backend/executor.hpp"
#include "voxhood/error.hpp"

namespace voxhood {

std::string_view why_no_cuda() {
#ifdef VOXHOOD_WITH_CUDA
  return detail::find_cuda_obstacle();
#else
  return "voxhood was built without CUDA";
#endif
}

void synchronize(Backend backend, Stream stream) {
  detail::device_for(backend).wait_for(stream, "synchronize");
}

MemoryResource& default_memory(Backend backend) { return detail::device_for(backend).memory(); }

namespace detail {

Executor& executor_for(Backend backend) {
  if (backend == Backend::cpu) return cpu_executor();
#ifdef VOXHOOD_WITH_CUDA
  if (why_no_cuda().empty()) return cuda_executor();
#endif
  if (backend == Backend::automatic) return cpu_executor();
  throw Error("the CUDA back end cannot be used: " + std::string(why_no_cuda()));
}

Device& device_for(Backend backend) { return executor_for(backend).device(); }

}  // namespace detail
}  // namespace voxhood
