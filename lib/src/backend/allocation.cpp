#include "voxhood/detail/allocation.hpp"

#include <limits>
#include <string>

#include "backend/executor.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {

Allocation::Allocation(std::size_t count, std::size_t element_bytes, MemoryResource& memory, Stream stream) {
  if (count == 0) return;
  if (count > std::numeric_limits<std::ptrdiff_t>::max() / element_bytes) {
    throw Error("a buffer of " + std::to_string(count) + " elements is too large to address");
  }
  if (executor_for(memory.backend()).is_capturing(stream)) {
    throw Error("cannot allocate while the stream is being captured in a graph");
  }
  const std::size_t total = count * element_bytes;
  block_ = {memory.allocate(total, stream), Release{&memory, total, stream}};
  if (!block_ || reinterpret_cast<std::uintptr_t>(block_.get()) % MemoryResource::kAlignment != 0) {
    throw Error(
        "the memory resource returned a null block, or one not aligned to MemoryResource::kAlignment");
  }
}

void Allocation::write(const void* source, std::size_t count, Stream stream) {
  copy(data(), source, count, stream);
}

void Allocation::read(void* destination, std::size_t count, Stream stream) const {
  copy(destination, data(), count, stream);
}

void Allocation::copy(void* destination, const void* source, std::size_t count, Stream stream) const {
  if (count > bytes()) {
    throw Error(std::to_string(count) + " bytes do not fit in a buffer of " + std::to_string(bytes()));
  }
  if (count == 0) return;
  Executor& executor = executor_for(block_.get_deleter().memory->backend());
  wait_for(executor, stream, "make a blocking copy");
  executor.copy(destination, source, count, stream);
  executor.synchronize(stream);
}

}  // namespace voxhood::detail
