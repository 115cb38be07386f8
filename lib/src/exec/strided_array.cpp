#include "voxhood/detail/exec/strided_array.hpp"

#include <limits>
#include <string>

#include "voxhood/detail/exec/query_columns.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {

StridedArray checked_array(const void* first, std::size_t count, std::size_t stride,
                           std::uint32_t scalar_bytes, std::uint32_t scalars) {
  if (scalars == 0 || scalars > std::numeric_limits<std::uint32_t>::max() / scalar_bytes) {
    throw Error("an array's elements cannot have " + std::to_string(scalars) + " scalars");
  }
  const std::uint32_t element_bytes = scalar_bytes * scalars;
  if (first == nullptr && count > 0) {
    throw Error("an array of " + std::to_string(count) + " elements has a null pointer");
  }
  if (stride < element_bytes || stride % scalar_bytes != 0) {
    throw Error("the stride is " + std::to_string(stride) + "; it counts bytes, and must be at least " +
                std::to_string(element_bytes) + " and a multiple of " + std::to_string(scalar_bytes));
  }
  if (reinterpret_cast<std::uintptr_t>(first) % scalar_bytes != 0) {
    throw Error("an array's pointer is not aligned to " + std::to_string(scalar_bytes) + " bytes");
  }
  if (count > std::numeric_limits<std::ptrdiff_t>::max() / stride) {
    throw Error("an array of " + std::to_string(count) + " elements is too large to address");
  }
  return {static_cast<const std::byte*>(first), count, stride, scalar_bytes, element_bytes};
}

void check_column_length(const StridedArray& column, std::size_t queries, const char* name) {
  if (column.count != queries) {
    throw Error("there are " + std::to_string(column.count) + " " + name + " for " + std::to_string(queries) +
                " queries");
  }
}

}  // namespace voxhood::detail
