// What Editor::build can make of other grids. They must be on the result's back end and, but for a
// Coarsening, in its space. A result in a solid mode costs memory by its surface; in another it has a brick
// for all its voxels.
//
// Each channel of the result is copied from the operand's voxel that is named below. Where that has none, it
// gets kNoId, a zero normal or a zero colour.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <variant>

#include "voxhood/grid.hpp"

namespace voxhood {

/// In these three, a voxel that both have takes its attributes from `a`, or from `b` if it has no index in
/// `a`.
struct Union {
  std::reference_wrapper<const Grid> a;
  std::reference_wrapper<const Grid> b;
};

struct Intersection {
  std::reference_wrapper<const Grid> a;
  std::reference_wrapper<const Grid> b;
};

/// The voxels of `a` that `b` lacks.
struct Difference {
  std::reference_wrapper<const Grid> a;
  std::reference_wrapper<const Grid> b;
};

/// A voxel's neighbours: the 6 across its faces, or the 26 that it touches.
enum class Adjacency : std::uint8_t { faces, corners };

/// Adds each voxel's neighbours, which take their attributes from a nearest set voxel.
struct Dilation {
  std::reference_wrapper<const Grid> grid;
  Adjacency adjacency = Adjacency::faces;
};

/// Keeps the voxels whose neighbours are all set.
struct Erosion {
  std::reference_wrapper<const Grid> grid;
  Adjacency adjacency = Adjacency::faces;
};

/// For a result with the same origin and twice the voxel size: sets a voxel if any of its eight is set. The
/// first of those gives the attributes.
struct Coarsening {
  std::reference_wrapper<const Grid> grid;
};

/// Keeps the voxels whose flag is not zero. The grid must keep an index.
struct Selection {
  std::reference_wrapper<const Grid> grid;

  /// One for each index. For build_async they must be in the grid's kind of memory, and a voxel past their
  /// end is dropped.
  std::span<const std::uint8_t> flags;

  bool keeps_interior = false;  ///< The voxels deep in a solid, which have no index.
};

using Operation = std::variant<Union, Intersection, Difference, Dilation, Erosion, Coarsening, Selection>;

}  // namespace voxhood
