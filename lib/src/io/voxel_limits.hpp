// The limits that docs/export.md and docs/files.md state.
#pragma once

#include <cstdint>

#include "io/limits.hpp"

namespace voxhood::detail {

inline constexpr std::uint64_t kMaxNpyRows = 1U << 30;
inline constexpr std::uint64_t kMaxGlbBytes = UINT32_MAX;
inline constexpr std::uint64_t kMaxVdbTreeBytes = 1ULL << 33;

/// How often a .vox file's scene graph may come to a node again. MagicaVoxel itself shares only models.
inline constexpr std::uint64_t kMaxVoxRepeatedNodes = 1U << 16;

}  // namespace voxhood::detail
