// The routines of band_vectors.hpp. It is compiled for each target; see exec/for_each_target.hpp.
#include "field/band/flatten_lanes.hpp"
#include "field/band/plane_lanes.hpp"

namespace voxhood::detail::HWY_NAMESPACE {

HWY_FLATTEN inline void lay_flat(std::span<const TriangleInTile> triangles, PlaneTriangle* flat) {
  while (!triangles.empty()) {
    const auto some = triangles.first(smaller<std::size_t>(triangles.size(), kLanes));
    Flattener flattener(some);
    const std::uint32_t done = flattener.lay_flat();
    for (std::uint32_t lane = 0; lane < some.size(); ++lane) {
      *flat++ = has_cell(done, lane) ? flattener.triangle(lane)
                                     : PlaneTriangle(*some[lane].triangle, some[lane].tile);
    }
    triangles = triangles.subspan(some.size());
  }
}

HWY_FLATTEN inline std::uint64_t bricks_within(const PlaneTriangle& triangle, float reach,
                                               const Floats& centroid, std::uint64_t bricks) {
  return PlaneLanes(triangle).bricks_within(reach, centroid, bricks);
}

HWY_FLATTEN inline void lower_distances(const PlaneTriangle& triangle, std::uint64_t bricks,
                                        TileValues& squared) {
  PlaneLanes(triangle).lower_squared_distances(bricks, squared);
}

// The compiler vectorises these by itself.

HWY_FLATTEN inline std::uint64_t hide_bricks(const PlaneTriangle& triangle, const Whereabouts& whereabouts,
                                             const TileAnchors& anchors) {
  return hidden_bricks(triangle, whereabouts, anchors);
}

HWY_FLATTEN inline void merge_distances(const BandJob& job, std::uint32_t block, const BrickValues& squared,
                                        TriangleKind kind, bool is_alone) {
  merge_block(job, block, squared, kind, is_alone);
}

HWY_FLATTEN inline void bid_for_voxels(std::uint32_t bid, const BrickValues& squared, BrickSearch& search) {
  bid_where_matching(bid, squared, search);
}

HWY_FLATTEN inline void bid_for_anchors(const FindAnchorsStep& step, std::size_t chunk) {
  find_anchors_in(step, chunk);
}

inline constexpr BandRoutines kBandRoutines{lay_flat,        bricks_within,  lower_distances, hide_bricks,
                                            merge_distances, bid_for_voxels, bid_for_anchors};

}  // namespace voxhood::detail::HWY_NAMESPACE
