// Batches of neighbour queries: counts, packed lists and the k nearest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "voxhood/neighbors.hpp"

namespace voxhood {

/// How a batch names the search's points.
enum class Numbering : std::uint8_t {
  input,   ///< By their numbers: their places in the array that the search was built from.
  sorted,  ///< By their ranks, for arrays that have been put in sorted_order.
};

/// What a batch asks about. By default, that is each of the search's own points.
struct NeighborQueries {
  /// Positions to ask about instead. The answers are in their order.
  std::optional<PointSpan> positions{};

  /// A group for each position, if the search has groups.
  std::span<const std::uint32_t> groups{};

  /// It applies to the neighbours, and to the order of the answers for the search's own points.
  Numbering numbering = Numbering::input;

  /// Leaves each of the search's own points out of its own neighbours.
  bool skips_self = false;
};

/// A row of k elements for each query, the nearest first. Of two at the same squared distance, the lower
/// number or rank comes first. A row with fewer than k neighbours ends in kNoId, at an infinite distance.
struct NearestNeighbors {
  std::vector<std::uint32_t> points;
  std::vector<float> squared_distances;  ///< As in Neighbor.
};

/// Answers batches of neighbour queries, and owns the scratch memory for that. It sorts the queries first, so
/// their order hardly affects the time. Move-only; a moved-from finder is like a new one.
///
/// One finder serves any number of searches, one batch at a time, so use one for each stream. Its memory
/// comes from the last search's MemoryResource, which must outlive it.
///
/// queries.hpp explains the plain and the _async form. The _async form only enqueues once `reserve` or a
/// first call has sized the finder. A captured batch over a search's own points must be captured again when
/// their number changes.
class NeighborFinder {
 public:
  /// How many neighbours each query has.
  [[nodiscard]] std::vector<std::uint32_t> count(const NeighborSearch& search,
                                                 const NeighborQueries& queries = {},
                                                 Stream stream = nullptr);
  void count_async(const NeighborSearch& search, const NeighborQueries& queries,
                   std::span<std::uint32_t> counts, Stream stream = nullptr);

  /// Each query's neighbours, in the order in which NeighborView finds them.
  [[nodiscard]] Neighbors list(const NeighborSearch& search, const NeighborQueries& queries = {},
                               Stream stream = nullptr);

  /// `starts` needs one element more than there are queries. *needed gets the size of `points` that holds
  /// all lists. If `points` is shorter, the lists are cut off at its end, and no start lies beyond that.
  void list_async(const NeighborSearch& search, const NeighborQueries& queries, std::span<std::size_t> starts,
                  std::span<std::uint32_t> points, std::uint64_t* needed, Stream stream = nullptr);

  /// The k nearest of each query's neighbours. Points beyond the radius are never among them.
  [[nodiscard]] NearestNeighbors nearest(const NeighborSearch& search, const NeighborQueries& queries,
                                         std::uint32_t k, Stream stream = nullptr);

  /// Both arrays need k elements for each query, but `squared_distances` may be empty.
  void nearest_async(const NeighborSearch& search, const NeighborQueries& queries, std::uint32_t k,
                     std::span<std::uint32_t> points, std::span<float> squared_distances,
                     Stream stream = nullptr);

  /// Reserves scratch memory for any batch of this many queries. If it has to grow, or to move to the
  /// search's memory resource, it waits for the stream, and captured graphs become invalid.
  void reserve(const NeighborSearch& search, std::size_t queries, Stream stream = nullptr);

  [[nodiscard]] std::size_t scratch_bytes() const { return scratch_.size(); }

 private:
  /// Frees the scratch memory if it is not in the search's place.
  Buffer<std::byte>& scratch_for(const detail::Context& context);

  detail::Place place_;
  Buffer<std::byte> scratch_;
};

}  // namespace voxhood
