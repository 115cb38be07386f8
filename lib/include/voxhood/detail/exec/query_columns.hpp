// A batch of single-precision queries whose members may lie in separate arrays.
#pragma once

#include <cstddef>

#include "voxhood/detail/exec/strided_array.hpp"

namespace voxhood::detail {

struct QueryColumns {
  StridedArray positions;
  StridedArray directions;  ///< Of rays.
  StridedArray lengths;     ///< If it is empty, all queries have `shared_length`.
  float shared_length = 0;

  /// The array of structs that the columns lie in, if they do. An upload then takes one copy.
  StridedArray structs;

  [[nodiscard]] VOXHOOD_HD float length_at(std::size_t index) const {
    return lengths.count > 0 ? load_constant(lengths.at<float>(index)) : shared_length;
  }
};

/// One member of each struct in an array.
template <class Member>
StridedArray column_of(const StridedArray& structs, std::size_t offset) {
  if (structs.count == 0) return {};
  return {structs.first + offset, structs.count, structs.stride, alignof(Member), sizeof(Member)};
}

/// Throws unless a column has an element for each query.
void check_column_length(const StridedArray& column, std::size_t queries, const char* name);

}  // namespace voxhood::detail
