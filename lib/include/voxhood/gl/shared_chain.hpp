#pragma once

#include <cstdint>

#include "voxhood/gl/shared_grid.hpp"
#include "voxhood/level_chain.hpp"

namespace voxhood::gl {

/// A LevelChain that lives in a GL storage buffer. Move-only. As a SharedGrid it is its finest level, but the
/// block that `bind` gives to voxhood.glsl also holds the tables, colours and coverage of all levels. At full
/// capacity, these together must fit the driver's limit for a storage block.
class SharedChain : public SharedGrid {
 public:
  /// The settings are the finest level's. Waits for the stream.
  SharedChain(const Interop& interop, const GridSettings& settings, std::uint32_t level_count,
              Stream stream = nullptr);

  /// The chain, under the rules of SharedGrid::grid.
  [[nodiscard]] LevelChain& chain();
};

}  // namespace voxhood::gl
