// The steps that fill a shader block without a wait for the stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "voxhood/detail/exec/context.hpp"
#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

/// A copy of a table or a layer. Both addresses are multiples of 16.
struct UsedBytesCopy {
  const TableHeader* header;  ///< It tells how much is in use, which only the back end knows.
  std::size_t element_bytes;  ///< Zero for the table.
  std::size_t most_bytes;
  const std::byte* source;
  std::byte* destination;
};

void enqueue_used_bytes(const Context& context, const UsedBytesCopy& copy);

/// The words need not outlive the call.
void enqueue_signpost(const Context& context, std::byte* destination, std::span<const std::uint64_t> words);

}  // namespace voxhood::detail
