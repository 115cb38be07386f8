#pragma once

#include <cstdint>

namespace voxhood::bench {

/// How much of this process is in main memory.
std::int64_t resident_kibibytes();

}  // namespace voxhood::bench
