#pragma once

#include <functional>

namespace voxhood::io {

/// Called now and then during a long job with the fraction that is done, from 0 to 1. Throw to cancel.
using OnProgress = std::function<void(double)>;

}  // namespace voxhood::io
