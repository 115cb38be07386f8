#pragma once

#include <string>

#include "voxhood/build_status.hpp"

namespace voxhood::detail {

/// The first skipped element and its fault, in words. `range` says what is in range.
std::string describe_fault(const BuildStatus& status, const std::string& range);

}  // namespace voxhood::detail
