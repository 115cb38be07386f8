// A spatial hash of a mesh's own triangles. triangle_queries.hpp and triangle_pairs.hpp have its batches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "voxhood/build_status.hpp"
#include "voxhood/scene.hpp"
#include "voxhood/triangle_view.hpp"

namespace voxhood {
namespace detail {
struct Place;
namespace triangles {
class IndexState;
}
}  // namespace detail

inline constexpr std::uint32_t kMaxIndexedTriangles = 1U << 27;

/// No coordinate of an indexed triangle, and no margin, may be larger than this in magnitude.
inline constexpr double kTriangleCoordinateLimit = 1e30;

struct TriangleIndexSettings {
  /// The largest margin that pair queries may use, in world units.
  double margin = 0;

  /// As in GridSettings.
  Backend backend = Backend::automatic;
  MemoryResource* memory = nullptr;
};

struct TriangleCapacity {
  std::uint32_t bricks = 0;
  std::uint32_t entries = 0;  ///< The total length of the bricks' lists.
};

/// How an index's last build ended.
struct TriangleIndexStatus {
  /// A capacity that is enough for this input; pass it to TriangleIndex::reserve. After an overflow, the
  /// number of bricks may be an estimate with a margin.
  TriangleCapacity needed_capacity{};

  /// The most triangles in one brick. A query's time grows with the lists that it reads.
  std::uint32_t longest_list = 0;

  /// The sides of the bricks that the build chose for triangles of typical size. Beside huge triangles, the
  /// small ones get finer bricks than these.
  Float3 brick_size{};

  /// As in BuildStatus. The others are indexed. `out_of_range` means beyond kTriangleCoordinateLimit.
  std::uint32_t skipped_triangles = 0;
  std::uint32_t first_skipped = 0;
  std::uint32_t first_skipped_instance = kNoId;
  InputFault first_fault = InputFault::none;

  bool overflowed = false;  ///< The lists did not fit, and the index is empty.
  bool too_large = false;   ///< It overflowed, and no capacity would be enough.

  [[nodiscard]] bool ok() const { return !overflowed && first_fault == InputFault::none; }

  /// What went wrong, in words; empty if nothing did.
  [[nodiscard]] std::string message() const;
};

/// Owns a copy of some triangles in world space, and bricks that list them. Every build chooses the bricks'
/// size from its triangles. Move-only. Any number of threads and streams may query it at once, but not while
/// it is being built.
class TriangleIndex {
 public:
  /// Empty until it is built. Throws if the margin is out of range or the back end cannot be used.
  explicit TriangleIndex(const TriangleIndexSettings& settings = {}, Stream stream = nullptr);
  TriangleIndex(TriangleIndex&& other) noexcept;
  TriangleIndex& operator=(TriangleIndex&& other) noexcept;
  ~TriangleIndex();

  /// Replaces the triangles, grows as needed, and waits for the stream. The arrays may be in host memory or
  /// the back end's. Throws if a triangle is faulty; the others are then indexed.
  void build(const MeshView& mesh, const Transform& transform = {}, Stream stream = nullptr);
  void build(const Scene& scene, Stream stream = nullptr);

  /// The same for a step in which each vertex moves in a straight line, from one position to the next. Only
  /// impacts and safe_step see the motion; all other queries see the start.
  void build_step(const MeshView& mesh, PointSpan next_vertices, Stream stream = nullptr);

  /// Both scenes must have the same instances of meshes with the same indices. Only their numbers are
  /// checked.
  void build_step(const Scene& scene, const Scene& next, Stream stream = nullptr);

  /// These enqueue a build, and `status` tells how it ended. The first build of a larger input, or of another
  /// kind, allocates and waits. After that they can be captured in a graph. The arrays must stay valid until
  /// the build is done.
  void build_async(const MeshView& mesh, const Transform& transform = {}, Stream stream = nullptr);
  void build_async(const Scene& scene, Stream stream = nullptr);
  void build_step_async(const MeshView& mesh, PointSpan next_vertices, Stream stream = nullptr);
  void build_step_async(const Scene& scene, const Scene& next, Stream stream = nullptr);

  /// If the index has to grow, it waits for the stream and becomes empty, and earlier views and captured
  /// graphs become invalid. If memory runs out, the index stays as it was.
  void reserve(TriangleCapacity capacity, Stream stream = nullptr);

  /// Waits for the stream.
  [[nodiscard]] TriangleIndexStatus status(Stream stream = nullptr) const;

  /// As Grid::status_async.
  void status_async(TriangleIndexStatus* destination, Stream stream = nullptr) const;

  [[nodiscard]] TriangleView view() const&;
  void view() const&& = delete;

  /// How many triangles the last call to build was given.
  [[nodiscard]] std::uint32_t size() const;

  [[nodiscard]] TriangleCapacity capacity() const;
  [[nodiscard]] double margin() const;
  [[nodiscard]] Backend backend() const;
  [[nodiscard]] MemoryResource& memory() const;
  [[nodiscard]] int device() const;  ///< As Grid::device.

  /// All memory that it holds, scratch included.
  [[nodiscard]] std::size_t total_bytes() const;

  friend const detail::Place& place_of(const TriangleIndex& index);

 private:
  [[nodiscard]] detail::triangles::IndexState& state() const;

  std::unique_ptr<detail::triangles::IndexState> state_;
};

}  // namespace voxhood
