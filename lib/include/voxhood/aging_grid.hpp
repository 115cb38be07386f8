#pragma once

#include <cstdint>

#include "voxhood/editor.hpp"
#include "voxhood/voxelizer.hpp"

namespace voxhood {

/// A voxel map for streaming points, which drops each voxel that no point has fallen in for a number of
/// frames. Move-only. The cost of a frame grows with its points and with the size of the map.
class AgingGrid {
 public:
  /// A voxel stays for `lifetime` frames, counting the frame of its last point. The mode must be
  /// `conservative`, and the only channels allowed are `index` and `voxels`. Waits for the stream.
  AgingGrid(const GridSettings& settings, std::uint32_t lifetime, Stream stream = nullptr);

  /// The map. Its layer "ages" holds a std::uint32_t for each voxel: the frames since the voxel's last point.
  /// The channel `instance_ids` is the same array.
  [[nodiscard]] const Grid& grid() const;

  /// Adds a frame's points, waits, and grows the map as needed. If it throws, as it does for a faulty point,
  /// the frame does not count and the map keeps its voxels.
  void add_frame(PointSpan points, Stream stream = nullptr);

  /// Only enqueues, and can be captured in a graph. The points must be in the memory of the grid's back end;
  /// faulty ones are left out. A map that overflows is empty, and grid().status() reports the overflow until
  /// you call `reserve`.
  void add_frame_async(PointSpan points, Stream stream = nullptr);

  /// Grows the map's capacity to this many bricks. Waits for the stream.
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
