// A TriangleIndex's candidate pairs for a narrow phase of your own. For an index on a GPU, nvcc must compile
// the file that includes this. On the CPU, the pairs are shared among threads if it is compiled with OpenMP.
#pragma once

#include "voxhood/detail/triangles/visit_candidates.hpp"
#include "voxhood/triangle_pairs.hpp"

namespace voxhood {
inline namespace VOXHOOD_COMPILED {

/// Enqueues visit(TrianglePair) for each pair that TrianglePairFinder::candidates would list. The calls run
/// in parallel, in any order. It needs no memory, and can be captured in a graph. An overflowed index has no
/// pairs.
template <class Visit>
void for_each_candidate(const TriangleIndex& index, const TrianglePairQuery& query, Visit visit,
                        Stream stream = nullptr) {
  using Named = detail::triangles::VisitByIds<Visit>;
  const TriangleView view = index.view();
  const detail::triangles::IndexArrays& arrays = arrays_of(view);
  const detail::triangles::CandidateStep<Named> step{
      arrays, {query.skips_same_instance, query.keeps_neighbors}, Named{arrays.ids, visit}};
  detail::triangles::visit_candidates(detail::Context(place_of(index), stream), step);
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood
