#pragma once

#include <memory>

namespace voxhood::python {

/// Memory of voxhood's own, which Python's arrays keep alive.
struct Block {
  std::shared_ptr<void> memory;
};

}  // namespace voxhood::python
