// Fixed-radius neighbour search among points.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/neighbor_view.hpp"
#include "voxhood/voxelizer.hpp"

namespace voxhood {

struct NeighborSettings {
  double radius = 1;

  /// Points may lie up to kCoordinateLimit radii from here along each axis.
  Double3 origin{};

  /// As in GridSettings.
  Backend backend = Backend::automatic;
  MemoryResource* memory = nullptr;
};

/// Owns a copy of some points, sorted into a grid whose voxels are one radius wide. Move-only.
class NeighborSearch {
 public:
  /// Throws if a setting is out of range or the back end cannot be used. Waits for the stream.
  explicit NeighborSearch(const NeighborSettings& settings, Stream stream = nullptr);

  /// Replaces the points, as Voxelizer::build_points and build_points_async do.
  void build(PointSpan points, Stream stream = nullptr);
  void build_async(PointSpan points, Stream stream = nullptr);

  /// Reserves memory for this many points, and for `capacity` bricks in the grid. If it has to grow, it waits
  /// for the stream, and earlier views and captured graphs become invalid.
  void reserve(std::size_t points, std::uint32_t capacity, Stream stream = nullptr);

  /// The grid of the points' voxels. Its status is that of the last build.
  [[nodiscard]] const Grid& grid() const;

  [[nodiscard]] NeighborView view() const&;
  void view() const&& = delete;

 private:
  detail::MoveGuard move_guard_;
  Grid grid_;
  Voxelizer voxelizer_;
  Buffer<std::uint32_t> starts_;
  Buffer<std::uint32_t> numbers_;
  Buffer<Double3> positions_;
  Buffer<std::uint32_t> indices_;  ///< Of each point's voxel.
  Buffer<std::byte> sort_scratch_;
};

/// The neighbours of query q are the elements of `points` from starts[q] up to starts[q + 1].
struct Neighbors {
  std::vector<std::size_t> starts;
  std::vector<std::uint32_t> points;
};

/// Every position's neighbours, as NeighborView finds them. queries.hpp explains the plain and the _async
/// form.
Neighbors find_neighbors(const NeighborSearch& search, PointSpan positions, Stream stream = nullptr);

/// `counts` gets each position's number of neighbours. `points` is divided into equal rows, one for each
/// position, and a row gets as many neighbours as fit. `points` may be empty.
void find_neighbors_async(const NeighborSearch& search, PointSpan positions, std::span<std::uint32_t> counts,
                          std::span<std::uint32_t> points, Stream stream = nullptr);

}  // namespace voxhood
