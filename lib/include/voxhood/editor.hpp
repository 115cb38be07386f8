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

/// The voxels to add or carve. A shape covers the voxels whose centre is inside it, a mesh those that the
/// grid's Mode gives it, and a point the voxel that holds it. A grid used as a brush must have the same space
/// and back end as the edited one.
using Brush = std::variant<Sphere, Capsule, Box, OrientedBox, VoxelSpan, PointSpan, PlacedMesh,
                           std::reference_wrapper<const Grid>>;

/// The attributes of added voxels, where the brush has none of its own.
struct Paint {
  std::uint32_t instance_id = 0;
  Color color{255, 255, 255, 255};
};

struct CarveSettings {
  /// Whether the voxels that the carve lays bare take the colour and the instance id of their solid. The edit
  /// then also counts the bricks beside the brush, and needs indices for those that were interior.
  /// docs/editing.md has the rule.
  bool reveals_material = false;
};

/// Counts since the last call of Editor::take_status.
struct EditStatus {
  std::uint32_t refused_edits = 0;  ///< Edits that exceeded the reserved capacity, and so changed no voxel.
  std::uint32_t skipped = 0;        ///< Faulty triangles and points, which were left out of their edits.

  [[nodiscard]] bool ok() const { return refused_edits == 0 && skipped == 0; }
};

/// Edits grids in place, builds grids from other grids, and owns the scratch memory for both. Move-only; a
/// moved-from editor is like a new one.
///
/// One editor serves any number of grids, one call at a time. No query may run on a grid during a call. The
/// scratch memory comes from the last grid's MemoryResource, which must outlive the editor.
class Editor {
 public:
  Editor();
  Editor(Editor&& other) noexcept;
  Editor& operator=(Editor&& other) noexcept;
  ~Editor();

  /// These edit the grid, wait, and repack or grow it if needed; views stay valid unless it grows. They throw
  /// if the brush is faulty or too large, and leave the grid unchanged. A voxel that is already set keeps its
  /// attributes, and keeps its index unless its brick changes.
  void add(Grid& grid, const Brush& brush, const Paint& paint = {}, Stream stream = nullptr);
  void carve(Grid& grid, const Brush& brush, Stream stream = nullptr);
  void carve(Grid& grid, const Brush& brush, const CarveSettings& settings, Stream stream = nullptr);

  /// These only enqueue, once a first call with the same kind of brush has allocated the scratch memory. An
  /// edit that exceeds what `reserve` set aside may be refused; it then changes nothing, and `take_status`
  /// reports it. Voxels and points must be in the memory of the grid's back end.
  void add_async(Grid& grid, const Brush& brush, const Paint& paint = {}, Stream stream = nullptr);
  void carve_async(Grid& grid, const Brush& brush, Stream stream = nullptr);
  void carve_async(Grid& grid, const Brush& brush, const CarveSettings& settings, Stream stream = nullptr);

  /// Reserves capacity for _async edits. Each edit may touch up to `bricks` bricks, and all of them together
  /// may add to that many. Bricks of all levels count, so a lone voxel may take up to 11. A mesh or a list
  /// must fit entirely, however little of the grid it touches.
  ///
  /// The reservation lasts until the grid's next build or repack. The call repacks the grid, may grow it, and
  /// waits for the stream.
  void reserve(Grid& grid, std::uint32_t bricks, Stream stream = nullptr);

  /// Returns the status of the _async edits, and resets the counts. Waits for the stream.
  [[nodiscard]] EditStatus take_status(Stream stream = nullptr);

  /// Turns an edited table into the one that a build would give, which restores the load factor and closes
  /// the gaps in the indices. The cost grows with the size of the grid, and the grid may grow. Waits for the
  /// stream.
  void repack(Grid& grid, Stream stream = nullptr);

  /// Replaces the voxels of `result` with an operation's. As in Voxelizer, `build` grows the grid and waits,
  /// and `build_async` reports through Grid::status. `result` must not be an operand.
  void build(Grid& result, const Operation& operation, Stream stream = nullptr);
  void build_async(Grid& result, const Operation& operation, Stream stream = nullptr);

 private:
  std::unique_ptr<detail::EditScratch> scratch_;
};

}  // namespace voxhood
