#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <variant>

#include "voxhood/grid.hpp"
#include "voxhood/operations.hpp"
#include "voxhood/shapes.hpp"
#include "voxhood/spans.hpp"
#include "voxhood/transform.hpp"

namespace voxhood {
namespace detail {
class EditScratch;
}

struct PlacedMesh {
  MeshView mesh;
  Transform transform{};
};

/// The voxels to add or carve. A shape takes those whose centre it holds, a mesh those of the grid's mode,
/// and a point the one that holds it. Another grid must have the same space and back end.
using Brush = std::variant<Sphere, Capsule, Box, OrientedBox, VoxelSpan, PointSpan, PlacedMesh,
                           std::reference_wrapper<const Grid>>;

/// The attributes of added voxels, where the brush has none of its own.
struct Paint {
  std::uint32_t instance_id = 0;
  Color color{255, 255, 255, 255};
};

/// Counts since the last call of Editor::take_status.
struct EditStatus {
  std::uint32_t refused_edits = 0;  ///< For lack of room. Those changed no voxel.
  std::uint32_t skipped = 0;        ///< Faulty triangles and points, which were left out of their edits.

  [[nodiscard]] bool ok() const { return refused_edits == 0 && skipped == 0; }
};

/// Edits grids in place, builds grids from other grids, and owns the scratch memory for both. Move-only;
/// moving from it leaves it as new.
/// One editor serves any number of grids, one call after another. No query may run on a grid meanwhile.
/// The scratch memory comes from the last grid's MemoryResource, which must outlive the editor.
class Editor {
 public:
  Editor();
  Editor(Editor&& other) noexcept;
  Editor& operator=(Editor&& other) noexcept;
  ~Editor();

  /// These edit, wait, and make room if they have to; views stay valid unless the grid grows. They throw if
  /// the brush is faulty or too large, and the grid is then as it was. A voxel that is set already keeps its
  /// attributes and, unless its brick changes, its index.
  void add(Grid& grid, const Brush& brush, const Paint& paint = {}, Stream stream = nullptr);
  void carve(Grid& grid, const Brush& brush, Stream stream = nullptr);

  /// These only enqueue, once a first call with that kind of brush has allocated its scratch memory. An edit
  /// for which `reserve` has not made room may be refused whole; `take_status` tells. Voxels and points must
  /// be in the grid's kind of memory.
  void add_async(Grid& grid, const Brush& brush, const Paint& paint = {}, Stream stream = nullptr);
  void carve_async(Grid& grid, const Brush& brush, Stream stream = nullptr);

  /// Makes room for edits that each touch up to this many bricks, and together add to as many. Those of all
  /// levels count, so a lone voxel may take up to 11; and all of a mesh or a list must fit, whatever it
  /// touches. The grid's next build or repack gives that room up. It repacks, and may grow the grid. Waits
  /// for the stream.
  void reserve(Grid& grid, std::uint32_t bricks, Stream stream = nullptr);

  /// Of the _async edits; the counts then start again. Waits for the stream.
  [[nodiscard]] EditStatus take_status(Stream stream = nullptr);

  /// Turns an edited table into the one that a build gives, with its load factor and with indices that have
  /// no gaps. It costs as much as the grid is large, and may grow it. Waits for the stream.
  void repack(Grid& grid, Stream stream = nullptr);

  /// Replaces a grid's voxels with an operation's, as Voxelizer does with a mesh's: the first form grows the
  /// grid and waits, and the second reports through Grid::status. The result must be none of the operands.
  void build(Grid& result, const Operation& operation, Stream stream = nullptr);
  void build_async(Grid& result, const Operation& operation, Stream stream = nullptr);

 private:
  std::unique_ptr<detail::EditScratch> scratch_;
};

}  // namespace voxhood
