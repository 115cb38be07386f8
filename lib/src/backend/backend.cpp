#include "voxhood/backend.hpp"

#include <string>

#include "backend/executor.hpp"
#include "voxhood/error.hpp"

namespace voxhood {

std::string_view name_of(Backend backend) {
  if (backend == Backend::automatic) return "auto";
  return backend == Backend::cpu ? "cpu" : "cuda";
}

std::string_view why_no_cuda() {
#ifdef VOXHOOD_WITH_CUDA
  static const std::string obstacle = detail::find_cuda_obstacle();
  return obstacle;
#else
  return "voxhood was built without CUDA";
#endif
}

void synchronize(Backend backend, Stream stream) {
  detail::wait_for(detail::executor_for(backend), stream, "synchronize");
}

MemoryResource& default_memory(Backend backend) { return detail::executor_for(backend).memory(); }

namespace detail {

Executor& executor_for(Backend backend) {
  if (backend == Backend::cpu) return cpu_executor();
#ifdef VOXHOOD_WITH_CUDA
  if (why_no_cuda().empty()) return cuda_executor();
#endif
  if (backend == Backend::automatic) return cpu_executor();
  throw Error("the CUDA back end cannot be used: " + std::string(why_no_cuda()));
}

void wait_for(Executor& executor, Stream stream, const char* purpose) {
  // Waiting would fail anyway, and would spoil the user's capture as well.
  if (executor.is_capturing(stream)) {
    throw Error(std::string("cannot ") + purpose + " while the stream is being captured in a graph");
  }
  executor.synchronize(stream);
}

}  // namespace detail
}  // namespace voxhood
