#pragma once

#include <functional>

namespace voxhood::io {

/// Is called now and then during a long job, with the share that is done, from 0 to 1. It may throw to
/// cancel.
using OnProgress = std::function<void(double)>;

}  // namespace voxhood::io
