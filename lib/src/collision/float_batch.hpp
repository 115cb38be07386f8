// The input and output of a batch of single-precision queries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "collision/batch.hpp"
#include "voxhood/float_batches.hpp"

namespace voxhood::detail {

/// Shapes other than spheres lie whole in the column of positions.
template <class Query>
VOXHOOD_HD Query query_at(const QueryColumns& columns, std::size_t index) {
  const auto vector_in = [&](const StridedArray& column) { return load_constant(column.at<Float3>(index)); };
  if constexpr (std::is_same_v<Query, FloatRay>) {
    return {vector_in(columns.positions), vector_in(columns.directions), columns.length_at(index)};
  } else if constexpr (std::is_same_v<Query, FloatSphere>) {
    return {vector_in(columns.positions), columns.length_at(index)};
  } else {
    return load_constant(columns.positions.at<Query>(index));
  }
}

/// An array that a batch writes, or none.
template <class T>
struct OutputColumn {
  std::byte* first = nullptr;
  std::size_t stride = 0;

  /// Throws unless it has an element for each query, and the back end can access it.
  static OutputColumn checked(const Context& context, const StridedSpan<T>& span, std::size_t queries,
                              std::string_view name) {
    const StridedArray& array = array_of(span);
    if (array.count < queries) {
      throw Error(std::string(name) + " has only " + std::to_string(array.count) + " elements for " +
                  std::to_string(queries) + " queries");
    }
    if (queries > 0) context.require_reachable(array.first, name);
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): a span of T was made from a pointer to T.
    return {const_cast<std::byte*>(array.first), array.stride};
  }

  static OutputColumn if_wanted(const Context& context, const StridedSpan<T>& span, std::size_t queries,
                                std::string_view name) {
    return span.size() > 0 ? checked(context, span, queries, name) : OutputColumn{};
  }

  VOXHOOD_HD void store(std::size_t index, const T& value) const {
    if (first != nullptr) store_once(reinterpret_cast<T*>(first + index * stride), value);
  }
};

/// Takes whole hits, or some of their members.
struct HitTarget {
  OutputColumn<FloatHit> whole{};
  OutputColumn<float> distances{};
  OutputColumn<Float3> points{};
  OutputColumn<Float3> normals{};
  OutputColumn<Int3> voxels{};
  OutputColumn<std::uint32_t> indices{};

  static HitTarget checked(const Context& context, std::span<FloatHit> hits, std::size_t queries) {
    check_answer_count(queries, hits.size());
    if (queries > 0) context.require_reachable(hits.data(), "the array of answers");
    return {.whole = {reinterpret_cast<std::byte*>(hits.data()), sizeof(FloatHit)}};
  }

  static HitTarget checked(const Context& context, const HitSpans& hits, std::size_t queries) {
    const std::size_t given = hits.distances.size() + hits.points.size() + hits.normals.size() +
                              hits.voxels.size() + hits.indices.size();
    if (queries > 0 && given == 0) throw Error("all arrays of the HitSpans are empty");
    return {{},
            OutputColumn<float>::if_wanted(context, hits.distances, queries, "the array of distances"),
            OutputColumn<Float3>::if_wanted(context, hits.points, queries, "the array of points"),
            OutputColumn<Float3>::if_wanted(context, hits.normals, queries, "the array of normals"),
            OutputColumn<Int3>::if_wanted(context, hits.voxels, queries, "the array of voxels"),
            OutputColumn<std::uint32_t>::if_wanted(context, hits.indices, queries, "the array of indices")};
  }

  /// Looks the hit's index up if it is wanted.
  VOXHOOD_HD void store(const VoxelTree& tree, std::size_t index, FloatHit hit) const {
    if (whole.first != nullptr || indices.first != nullptr) hit = with_index(tree, hit);
    whole.store(index, hit);
    distances.store(index, hit.distance);
    points.store(index, hit.point);
    normals.store(index, hit.normal);
    voxels.store(index, hit.voxel);
    indices.store(index, hit.index);
  }
};

/// Takes a byte for each hit, which says whether there is one.
struct FlagTarget {
  OutputColumn<std::uint8_t> flags;

  static FlagTarget checked(const Context& context, const StridedSpan<std::uint8_t>& answers,
                            std::size_t queries) {
    return {OutputColumn<std::uint8_t>::checked(context, answers, queries, "the array of answers")};
  }

  VOXHOOD_HD void store(const VoxelTree& /*tree*/, std::size_t index, const FloatHit& hit) const {
    flags.store(index, hit ? 1 : 0);
  }
};

/// Throws unless the filter suits the grid, and the back end can read the queries.
inline void check_float_queries(const Context& context, const Grid& grid, const InstanceFilter& filter,
                                const QueryColumns& queries) {
  check_filter(grid, filter);
  for (const StridedArray* const column : {&queries.positions, &queries.directions, &queries.lengths}) {
    if (column->count > 0) context.require_reachable(column->first, "the array of queries");
  }
}

/// The blocking form of enqueue(queries, answers).
template <class Answer, class Enqueue>
std::vector<Answer> answers_to_floats(const Grid& grid, QueryColumns queries, Stream stream,
                                      Enqueue enqueue) {
  require_not_overflowed(grid, stream);
  const Context context = context_of(grid, stream);
  std::vector<StagedArray> staged;
  const auto stage = [&](const StridedArray& array) {
    return staged.emplace_back(context, array, "the array of queries").get();
  };
  const StridedArray structs = stage(queries.structs);
  for (StridedArray* const column : {&queries.positions, &queries.directions, &queries.lengths}) {
    if (column->count == 0) continue;
    column->first = queries.structs.first != nullptr ? structs.first + (column->first - queries.structs.first)
                                                     : stage(*column).first;
  }
  Buffer<Answer> answers = make_buffer<Answer>(context, queries.positions.count);
  enqueue(queries, std::span<Answer>(answers));
  return answers.download(stream);
}

}  // namespace voxhood::detail
