// Fixed-radius neighbour search among points. neighbor_finder.hpp has more batches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "voxhood/neighbor_view.hpp"
#include "voxhood/voxelizer.hpp"

namespace voxhood {
namespace detail {
class SideStream;
}

struct NeighborSettings {
  double radius = 1;

  /// Points may lie up to kCoordinateLimit radii from here along each axis.
  Double3 origin{};

  /// As in GridSettings.
  Backend backend = Backend::automatic;
  MemoryResource* memory = nullptr;

  /// The length after which space repeats along each axis, or zero where it does not. A period must be more
  /// than twice the radius. Points and queries outside the box from `origin` to `origin + period` are moved
  /// into it by whole periods, and rounded to the type of the search's points.
  Double3 period{};

  /// Whether each build also sets the points' voxels in grid(). No neighbour query needs them. Without them a
  /// build is faster, needs no capacity of bricks, and cannot overflow.
  bool builds_grid = true;
};

/// Owns a copy of some points, sorted so that those within a radius of any position are quick to find.
/// Move-only. Any number of threads and streams may query it at once, but not while it is being built.
class NeighborSearch {
 public:
  /// Throws if a setting is out of range or the back end cannot be used. Waits for the stream.
  explicit NeighborSearch(const NeighborSettings& settings, Stream stream = nullptr);
  NeighborSearch(NeighborSearch&& other) noexcept;
  NeighborSearch& operator=(NeighborSearch&& other) noexcept;
  ~NeighborSearch();

  /// Replaces the points, as Voxelizer::build_points and build_points_async do. A faulty point keeps its
  /// number and gets a rank, but it has no neighbours and is nobody's. If memory runs out, the search keeps
  /// its earlier points.
  void build(PointSpan points, Stream stream = nullptr);
  void build_async(PointSpan points, Stream stream = nullptr);

  /// The same with a group for each point, which may be any number. Only points of one group are neighbours.
  void build_groups(PointSpan points, std::span<const std::uint32_t> groups, Stream stream = nullptr);
  void build_groups_async(PointSpan points, std::span<const std::uint32_t> groups, Stream stream = nullptr);

  /// Reserves memory for this many points, and for `capacity` bricks in the grid. If it has to grow, it waits
  /// for the stream, and earlier views and captured graphs become invalid.
  void reserve(std::size_t points, std::uint32_t capacity, Stream stream = nullptr);

  /// The grid of the points' voxels, which are one radius wide; empty without `builds_grid`. Either way, its
  /// status is that of the last build.
  [[nodiscard]] const Grid& grid() const;

  /// How many points the last call to build was given, and whether they had groups.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool has_groups() const { return has_groups_; }

  [[nodiscard]] NeighborView view() const&;
  void view() const&& = delete;

 private:
  using Groups = std::optional<std::span<const std::uint32_t>>;

  void build_and_wait(PointSpan points, Groups groups, Stream stream);
  void check_and_reserve(PointSpan points, Groups groups, Stream stream);
  void enqueue_sort(PointSpan points, Groups groups, Stream stream);
  void enqueue_build(PointSpan points, Groups groups, Stream stream);

  detail::MoveGuard move_guard_;
  detail::NeighborSpace space_;
  bool builds_grid_;
  bool has_groups_ = false;
  std::size_t size_ = 0;
  Grid grid_;
  Voxelizer voxelizer_;
  std::unique_ptr<detail::SideStream> grid_stream_;  ///< Null without `builds_grid`.
  Buffer<detail::SearchHeader> header_;
  Buffer<detail::LeftOutPoints> left_out_;
  Buffer<std::uint32_t> starts_;
  Buffer<detail::PointQuad> quads_;
  Buffer<std::uint32_t> numbers_;
  Buffer<std::uint32_t> groups_;
  Buffer<std::uint32_t> sorted_keys_;
  Buffer<std::byte> scratch_then_doubles_;  ///< The sort is done with it before double points are copied in.
};

/// The number of the point at each rank. Arrays that are gathered in this order can be indexed by rank, and
/// are then read in nearly consecutive runs. queries.hpp explains the plain and the _async form.
std::vector<std::uint32_t> sorted_order(const NeighborSearch& search, Stream stream = nullptr);
void sorted_order_async(const NeighborSearch& search, std::span<std::uint32_t> numbers,
                        Stream stream = nullptr);

/// The neighbours of query q are the elements of `points` from starts[q] up to starts[q + 1].
struct Neighbors {
  std::vector<std::size_t> starts;
  std::vector<std::uint32_t> points;
};

/// Every position's neighbours, as NeighborView finds them, in a search without groups.
Neighbors find_neighbors(const NeighborSearch& search, PointSpan positions, Stream stream = nullptr);

/// `counts` gets each position's number of neighbours. `points` is divided into equal rows, one for each
/// position, and a row gets as many neighbours as fit. `points` may be empty.
///
/// It has no scratch memory to sort the positions in. If there are as many as points, it takes them in the
/// points' sorted order, and otherwise as they come. For shuffled positions a NeighborFinder is faster.
void find_neighbors_async(const NeighborSearch& search, PointSpan positions, std::span<std::uint32_t> counts,
                          std::span<std::uint32_t> points, Stream stream = nullptr);

}  // namespace voxhood
