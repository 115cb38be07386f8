// crossings_of, for the triangles and bricks of raster/mask_lanes.hpp. It is compiled for each target; see
// exec/for_each_target.hpp.
namespace voxhood::detail::HWY_NAMESPACE {

struct CrossingLanes {
  CellLanes crossed;
  CellLanes behind;
  IntLanes lines;  ///< As in CoveredBricks.
};

HWY_INLINE CrossingLanes crossings_in(const TriangleLanes& local) {
  const IntLanes(&normal)[3] = local.normal;
  const IntLanes zero = ints(0);
  const IntLanes pierced[3] = {within_shadow<Target::center, 1, 2, 1>(local).low,
                               within_shadow<Target::center, 0, 2, 1>(local).low,
                               within_shadow<Target::center, 0, 1>(local).low};
  const HeightLanes height = height_at(local, kUnitsPerVoxel / 2);
  const IntLanes nudge =
      hn::IfThenElse(normal[0] == zero, hn::IfThenElse(normal[1] == zero, normal[2], normal[1]), normal[0]);
  const IntLanes start = height.voxels + whole_voxels(height.units - one_where(nudge < zero));
  const auto [low, high] = beyond_plane<false>(local, start, zero);

  CrossingLanes crossings{{(ints(0xe) & pierced[0] & (low ^ hn::ShiftLeft<1>(low))) |
                               (ints(0xfff0) & pierced[1] & (low ^ hn::ShiftLeft<4>(low))) |
                               (ints(0xffff'0000U) & pierced[2] & (low ^ hn::ShiftLeft<16>(low))),
                           pierced[2] & (high ^ (hn::ShiftLeft<16>(high) | shifted_down<16>(low)))},
                          {low, high},
                          zero};
  for (int axis = 0; axis < 3; ++axis) {
    const IntLanes slope = normal[axis];
    const IntLanes at_lower_face =
        height.voxels - hn::ShiftRight<1>(slope) +
        whole_voxels(height.units - hn::ShiftLeft<kVoxelShift - 1>(slope & ints(1)) -
                     one_where(slope > zero));
    const IntLanes at_upper_face = at_lower_face + hn::ShiftLeft<2>(slope);
    const IntLanes exists = pierced[axis] & shifted_down<31>(at_lower_face ^ at_upper_face);
    const IntLanes enters = shifted_down<31>(hn::Not(at_lower_face));
    const IntLanes is_early = shifted_down<31>(at_lower_face ^ start);
    crossings.lines =
        crossings.lines |
        hn::ShiftLeftSame(hn::Or3(exists, hn::ShiftLeft<1>(enters), hn::ShiftLeft<2>(is_early)), 8 * axis);
  }
  return crossings;
}

}  // namespace voxhood::detail::HWY_NAMESPACE
