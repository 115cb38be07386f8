#include "interop/block_copy.hpp"

#include "exec/write_words.hpp"
#include "layers/raw_memory.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {
namespace {

struct CopyUsedBytesStep {
  struct alignas(16) Chunk {
    std::uint32_t words[4];
  };

  UsedBytesCopy copy;

  [[nodiscard]] VOXHOOD_HD std::size_t used_bytes() const {
    return copy.element_bytes == 0 ? table_bytes(*copy.header)
                                   : copy.header->indexed_voxels * copy.element_bytes;
  }

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return divide_up(used_bytes(), sizeof(Chunk)); }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const std::size_t end = used_bytes();
    if ((index + 1) * sizeof(Chunk) <= end) {
      store_raw(copy.destination, index, load_raw<Chunk>(copy.source, index));
      return;
    }
    for (std::size_t at = index * sizeof(Chunk); at < end; ++at) copy.destination[at] = copy.source[at];
  }
};

}  // namespace

void enqueue_used_bytes(const Context& context, const UsedBytesCopy& copy) {
  for_each(context, divide_up(copy.most_bytes, sizeof(CopyUsedBytesStep::Chunk)), CopyUsedBytesStep{copy});
}

void enqueue_signpost(const Context& context, std::byte* destination, std::span<const std::uint64_t> words) {
  write_words(context, reinterpret_cast<std::uint64_t*>(destination), words);
}

}  // namespace voxhood::detail
