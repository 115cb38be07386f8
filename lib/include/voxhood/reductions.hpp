// How a Map combines the values of a repeated key. A custom reduction has the same call operator, which runs
// on both back ends.
#pragma once

#include <type_traits>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood {

struct Replace {
  template <class Value>
  VOXHOOD_HD constexpr Value operator()(Value /*held*/, Value incoming) const {
    return incoming;
  }
};

/// Integers wrap around, signed ones too.
struct Sum {
  template <class Value>
  VOXHOOD_HD constexpr Value operator()(Value held, Value incoming) const {
    if constexpr (std::is_integral_v<Value>) {
      using Unsigned = std::make_unsigned_t<Value>;
      return static_cast<Value>(static_cast<Unsigned>(held) + static_cast<Unsigned>(incoming));
    } else {
      return held + incoming;
    }
  }
};

struct Min {
  template <class Value>
  VOXHOOD_HD constexpr Value operator()(Value held, Value incoming) const {
    return detail::smaller(held, incoming);
  }
};

struct Max {
  template <class Value>
  VOXHOOD_HD constexpr Value operator()(Value held, Value incoming) const {
    return detail::larger(held, incoming);
  }
};

/// Bitwise.
struct Or {
  template <class Value>
  VOXHOOD_HD constexpr Value operator()(Value held, Value incoming) const {
    return held | incoming;
  }
};

}  // namespace voxhood
