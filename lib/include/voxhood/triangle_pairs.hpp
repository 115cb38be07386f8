// Pairs among the triangles of a TriangleIndex: intersections, near features, and impacts during a step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "voxhood/buffer.hpp"
#include "voxhood/triangle_index.hpp"

namespace voxhood {

struct TrianglePairQuery {
  /// In world units. It is the index's margin by default, and may not be larger. Intersections and candidates
  /// ignore it.
  std::optional<double> margin{};

  /// Leaves out the pairs whose triangles have the same instance id, so that only those between meshes
  /// remain.
  bool skips_same_instance = false;

  /// For candidates only: also gives the triangles that share a vertex.
  bool keeps_neighbors = false;
};

/// Lists pairs, and owns the scratch memory for that. Move-only; a moved-from finder is like a new one.
///
/// Each pair comes once, in an order that depends on the input alone. Triangles or features that share a
/// vertex are no pair. A vertex is shared if it has the same index in the same instance, whatever its
/// position.
///
/// One finder serves any number of indexes, one call at a time, so use one for each stream. Its memory comes
/// from the last index's MemoryResource, which must outlive it.
///
/// queries.hpp explains the plain and the _async form. In the _async form, *needed gets the number of pairs.
/// If `pairs` is shorter than that, it is left as it was. The call only enqueues once `reserve` or a first
/// call has sized the finder. Its time grows with the length of `pairs`, also where that stays unused.
class TrianglePairFinder {
 public:
  /// The triangles that have a point in common, decided exactly. They ascend by `first`, then by `second`.
  [[nodiscard]] std::vector<TrianglePair> intersections(const TriangleIndex& index,
                                                        const TrianglePairQuery& query = {},
                                                        Stream stream = nullptr);
  void intersections_async(const TriangleIndex& index, const TrianglePairQuery& query,
                           std::span<TrianglePair> pairs, std::uint64_t* needed, Stream stream = nullptr);

  /// The vertex-face pairs and then the edge-edge pairs whose distance is at most the margin.
  [[nodiscard]] std::vector<FeaturePair> near_pairs(const TriangleIndex& index,
                                                    const TrianglePairQuery& query = {},
                                                    Stream stream = nullptr);
  void near_pairs_async(const TriangleIndex& index, const TrianglePairQuery& query,
                        std::span<FeaturePair> pairs, std::uint64_t* needed, Stream stream = nullptr);

  /// The same for the pairs that come within the margin during the index's step. None is missed, and no time
  /// is late. A pair that passes very near the margin may be listed too.
  [[nodiscard]] std::vector<FeaturePair> impacts(const TriangleIndex& index,
                                                 const TrianglePairQuery& query = {},
                                                 Stream stream = nullptr);
  void impacts_async(const TriangleIndex& index, const TrianglePairQuery& query, std::span<FeaturePair> pairs,
                     std::uint64_t* needed, Stream stream = nullptr);

  /// The earliest time of any impact, or 1 if there is none. It needs no list. It is 0 if the index lacks any
  /// triangle, because one was faulty or the index overflowed.
  [[nodiscard]] float safe_step(const TriangleIndex& index, const TrianglePairQuery& query = {},
                                Stream stream = nullptr);
  void safe_step_async(const TriangleIndex& index, const TrianglePairQuery& query, float* step,
                       Stream stream = nullptr);

  /// The triangles whose boxes, around their whole step, come within the index's margin. That includes all
  /// triangles that do so themselves. Rounding adds a few pairs, and long, thin triangles have tighter bounds
  /// than boxes. They are ordered as intersections are. triangle_candidates.hpp gives them to a lambda
  /// instead.
  [[nodiscard]] std::vector<TrianglePair> candidates(const TriangleIndex& index,
                                                     const TrianglePairQuery& query = {},
                                                     Stream stream = nullptr);
  void candidates_async(const TriangleIndex& index, const TrianglePairQuery& query,
                        std::span<TrianglePair> pairs, std::uint64_t* needed, Stream stream = nullptr);

  /// Reserves scratch memory to list this many pairs of an index of its current size. If it has to grow, or
  /// to move to the index's memory resource, it waits for the stream, and captured graphs become invalid.
  void reserve(const TriangleIndex& index, std::size_t pairs, Stream stream = nullptr);

  [[nodiscard]] std::size_t scratch_bytes() const { return scratch_.size(); }

 private:
  /// Frees the scratch memory if it is not in the index's place.
  Buffer<std::byte>& scratch_for(const TriangleIndex& index, Stream stream);

  detail::Place place_;
  Buffer<std::byte> scratch_;
  std::size_t expected_pairs_ = 0;  ///< A guess for the next plain call.
};

}  // namespace voxhood
