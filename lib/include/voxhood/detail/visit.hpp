#pragma once

#include <type_traits>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

/// Calls a user's visitor, which returns either nothing or a bool; false means stop.
template <class Visit, class... Arguments>
VOXHOOD_HD bool goes_on_after(Visit& visit, Arguments... arguments) {
  if constexpr (std::is_void_v<decltype(visit(arguments...))>) {
    visit(arguments...);
    return true;
  } else {
    return visit(arguments...);
  }
}

}  // namespace voxhood::detail
