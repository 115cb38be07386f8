#include "voxhood/backend.hpp"

#include "voxhood/detail/exec/on_backend.hpp"

namespace voxhood {

std::string_view why_no_cuda() {
#ifdef __CUDACC__
  return detail::why_no_cuda_for<Backend>();
#else
  return "voxhood was built without CUDA";
#endif
}

void synchronize(Backend backend, Stream stream) {
  detail::Context(detail::place_for(backend), stream).wait_to("synchronize");
}

MemoryResource& default_memory(Backend backend) { return *detail::place_for(backend).memory; }

detail::Place detail::place_for(Backend asked, MemoryResource* memory) {
  return choose_place(asked, memory, why_no_cuda);
}

}  // namespace voxhood
