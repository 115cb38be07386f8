#pragma once

#include <cstdint>

#include "voxhood/editor.hpp"
#include "voxhood/voxelizer.hpp"

namespace voxhood {

/// A map that points stream into, and that forgets the voxels that none has fallen in for a while. Move-only.
/// A frame costs as much as its points and the map together.
class AgingGrid {
 public:
  /// A voxel stays for `lifetime` frames, that of its last point included. The settings must have the mode
  /// `conservative`, and no channel but `index` and `voxels`. Waits for the stream.
  AgingGrid(const GridSettings& settings, std::uint32_t lifetime, Stream stream = nullptr);

  /// Its layer "ages" holds a std::uint32_t for each voxel: the frames since its last point. The channel
  /// `instance_ids` is the same array.
  [[nodiscard]] const Grid& grid() const;

  /// Waits, and grows as needed. If a point is faulty it throws, and the frame does not count.
  void add_frame(PointSpan points, Stream stream = nullptr);

  /// Only enqueues, and can be captured in a graph. The points must be in the grid's kind of memory; faulty
  /// ones are left out. If the map overflows, it is empty, and grid().status() says so until `reserve`.
  void add_frame_async(PointSpan points, Stream stream = nullptr);

  /// Makes room for a map of this many bricks. Waits for the stream.
  void reserve(std::uint32_t capacity, Stream stream = nullptr);

 private:
  [[nodiscard]] Selection enqueue_survivors(const detail::Context& context);
  void enqueue_aging(const detail::Context& context);

  detail::MoveGuard move_guard_;
  std::uint32_t lifetime_;
  Grid grid_;
  Grid seen_;
  Grid survivors_;
  Buffer<std::uint8_t> flags_;
  Voxelizer voxelizer_;
  Editor editor_;
};

}  // namespace voxhood
