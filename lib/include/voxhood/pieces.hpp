// The connected parts of a grid: finding them, weighing them, and splitting them off.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "voxhood/grid.hpp"
#include "voxhood/mass.hpp"
#include "voxhood/operations.hpp"
#include "voxhood/piece_view.hpp"
#include "voxhood/spans.hpp"

namespace voxhood {
namespace detail {
struct PieceScratch;
}

/// The most pieces that a finder can hold.
inline constexpr std::uint32_t kMaxPieces = 1U << 30;

/// Finds a grid's pieces, and keeps them until its next search. It copies the grid's table, so its answers
/// are about the voxels as they were then, whatever becomes of the grid.
///
/// Move-only; a moved-from finder is like a new one. Its memory comes from the last grid's MemoryResource,
/// which must outlive it. The const calls may run at the same time, but not during any other.
class PieceFinder {
 public:
  PieceFinder();
  PieceFinder(PieceFinder&& other) noexcept;
  PieceFinder& operator=(PieceFinder&& other) noexcept;
  ~PieceFinder();

  /// Returns the pieces, the largest first. Grows the finder if needed, and waits for the stream. Throws if
  /// the grid's last build overflowed.
  std::vector<Piece> find(const Grid& grid, Adjacency adjacency = Adjacency::faces, Stream stream = nullptr);

  /// Only enqueues, and can be captured in a graph, once `reserve` or a first search has sized the finder for
  /// the grid's capacity. If the pieces do not fit, there are none, and `status` says so.
  void find_async(const Grid& grid, Adjacency adjacency = Adjacency::faces, Stream stream = nullptr);

  /// Reserves memory for this grid and for `capacity` pieces; a finder holds at least 1,024. If it has to
  /// grow, it waits for the stream and forgets its pieces, and earlier views and graphs become invalid.
  void reserve(const Grid& grid, std::uint32_t capacity, Stream stream = nullptr);

  [[nodiscard]] std::size_t scratch_bytes() const;

  // The calls below are about the last search, and throw if there has been none. queries.hpp explains the
  // plain and the _async form. Except for `status`, the plain form throws if that search overflowed.

  [[nodiscard]] PieceStatus status(Stream stream = nullptr) const;

  /// As Grid::status_async.
  void status_async(PieceStatus* destination, Stream stream = nullptr) const;

  /// What `find` returns.
  [[nodiscard]] std::vector<Piece> read(Stream stream = nullptr) const;

  [[nodiscard]] PieceView view() const&;
  void view() const&& = delete;

  /// The number of each voxel's piece, or kNoPiece.
  [[nodiscard]] std::vector<std::uint32_t> pieces_of_voxels(VoxelSpan voxels, Stream stream = nullptr) const;
  void pieces_of_voxels_async(VoxelSpan voxels, std::span<std::uint32_t> answers,
                              Stream stream = nullptr) const;

  /// The same for the voxels that hold world points.
  [[nodiscard]] std::vector<std::uint32_t> pieces_of_points(PointSpan points, Stream stream = nullptr) const;
  void pieces_of_points_async(PointSpan points, std::span<std::uint32_t> answers,
                              Stream stream = nullptr) const;

  /// Element i is about piece i. `moments` gets as many pieces as fit, and zeros after the last one.
  [[nodiscard]] std::vector<MassProperties> mass_properties(Stream stream = nullptr) const;
  void sum_moments_async(std::span<Moments> moments, Stream stream = nullptr) const;

  /// A new grid with one piece's voxels, at the same coordinates. The time follows the piece's bricks.
  ///
  /// `grid` is the one that was searched, and is left unchanged; Editor::carve(grid, result) removes the
  /// piece from it. It gives the result its settings, and the values that its layers have now. So it may have
  /// been edited since the search: a voxel that it has lost gets the fill values.
  [[nodiscard]] Grid split(const Grid& grid, std::uint32_t piece, Stream stream = nullptr);

  /// The same into `result`, which must have the grid's space, mode and back end, and an index if and only if
  /// the grid has one. As with Editor::build_async, it gains the grid's layers, reports an overflow in its
  /// status, and needs one call before a capture. A number past the last piece leaves it empty.
  void split_async(Grid& result, const Grid& grid, std::uint32_t piece, Stream stream = nullptr);

 private:
  std::unique_ptr<detail::PieceScratch> scratch_;
};

}  // namespace voxhood
