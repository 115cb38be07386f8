#pragma once

#include <cstdint>

namespace voxhood::detail {

/// A baseline's slot, which a GPU reads in one load.
template <class Value>
struct alignas(2 * sizeof(Value)) KeyValue {
  Value key;  ///< As wide as the value, so that there is no padding.
  Value value;
};

}  // namespace voxhood::detail
