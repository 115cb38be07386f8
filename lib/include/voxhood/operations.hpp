// The operations of Editor::build. Operands must be on the result's back end and, except for a Coarsening, in
// its space. A result in a solid mode takes memory in proportion to its surface; in the other modes every
// voxel is stored in a brick.
//
// A result voxel copies its channels from one operand voxel, which each operation names below. Where that
// voxel has no value, the result gets kNoId, a zero normal or a zero colour.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <variant>

#include "voxhood/grid.hpp"

namespace voxhood {

/// In Union, Intersection and Difference, a voxel of both grids takes its attributes from `a`, or from `b` if
/// it has no index in `a`.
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

/// Halves the resolution: a voxel is set if any of the eight that it covers is, and takes its attributes from
/// the first of those. The result must have the same origin and twice the voxel size.
struct Coarsening {
  std::reference_wrapper<const Grid> grid;

  /// Whether colours, normals and layers of numbers take the mean of the eight instead. The result then gains
  /// the two layers below; see docs/levels.md.
  bool averages = false;
};

/// A layer of floats: the share of a coarsened voxel that the finest level's voxels fill.
inline constexpr std::string_view kCoverageLayer = "coverage";

/// A layer of three floats: what a coarsened voxel's layers, colour and normal weigh in the next coarsening.
inline constexpr std::string_view kMeanWeightsLayer = "mean_weights";

/// Keeps the voxels whose flag is not zero. The grid must keep an index.
struct Selection {
  std::reference_wrapper<const Grid> grid;

  /// One flag for each index. For build_async they must be in the memory of the grid's back end, and a voxel
  /// whose index is past their end is dropped.
  std::span<const std::uint8_t> flags;

  bool keeps_interior = false;  ///< Whether to keep the voxels deep in a solid, which have no index.
};

using Operation = std::variant<Union, Intersection, Difference, Dilation, Erosion, Coarsening, Selection>;

}  // namespace voxhood
