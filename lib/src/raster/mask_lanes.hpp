// The tests of brick_mask.hpp, for another triangle and brick in each lane. It is compiled for each target;
// see exec/for_each_target.hpp.
//
// The triangles must have short edges and small normals. Products that need 64 bits are split at the voxel:
// the part in whole voxels may wrap around, because the sum fits.
namespace voxhood::detail::HWY_NAMESPACE {

/// As LocalTriangle.
struct TriangleLanes {
  IntLanes corner[3][3];
  IntLanes normal[3];
};

HWY_INLINE IntLanes whole_voxels(IntLanes units) { return hn::ShiftRight<kVoxelShift>(units); }
HWY_INLINE IntLanes past_voxel(IntLanes units) { return units & ints(kUnitsPerVoxel - 1); }

HWY_INLINE void find_normal(TriangleLanes& local) {
  const auto& corner = local.corner;
  for (int axis = 0; axis < 3; ++axis) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    local.normal[axis] = (corner[1][u] - corner[0][u]) * (corner[2][v] - corner[0][v]) -
                         (corner[1][v] - corner[0][v]) * (corner[2][u] - corner[0][u]);
  }
}

/// LocalTriangle::height_at, as kUnitsPerVoxel * voxels + units.
struct HeightLanes {
  IntLanes voxels;
  IntLanes units;
};

HWY_INLINE HeightLanes height_at(const TriangleLanes& local, std::int32_t coordinate) {
  HeightLanes height{ints(0), ints(0)};
  for (int axis = 0; axis < 3; ++axis) {
    const IntLanes normal = local.normal[axis];
    const IntLanes offset = ints(coordinate) - local.corner[0][axis];
    height.voxels = height.voxels + normal * whole_voxels(offset) + whole_voxels(normal) * past_voxel(offset);
    height.units = height.units + past_voxel(normal) * past_voxel(offset);
  }
  return height;
}

/// Shifts a value's sign in from the left.
template <int kBits>
HWY_INLINE IntLanes with_sign(IntLanes bits, IntLanes value) {
  return hn::OrAnd(shifted_down<kBits>(bits), value, ints(1U << 31));
}

/// What HalfPlane::max_value adds to the edge function's value at the brick's lowest corner.
template <Target kTarget>
HWY_INLINE IntLanes reach_of_target(IntLanes a, IntLanes b) {
  const IntLanes zero = ints(0);
  const IntLanes rise = hn::Max(a, b);
  if constexpr (kTarget == Target::cube) {
    return hn::ShiftLeft<kVoxelShift>(hn::Max(a, zero) + hn::Max(b, zero)) - one_where(rise > zero);
  } else if constexpr (kTarget == Target::octahedron) {
    const IntLanes fall = hn::Neg(hn::Min(a, b));
    return hn::ShiftLeft<kVoxelShift - 1>(a + b + hn::Max(rise, fall)) - one_where(rise > fall);
  } else {
    static_assert(kTarget == Target::center);
    return hn::ShiftLeft<kVoxelShift - 1>(a + b) - one_where(hn::IfThenElse(a == zero, b, a) < zero);
  }
}

/// As mask::within_shadow.
template <Target kTarget, int U, int V, int kRows = 4>
HWY_INLINE CellLanes within_shadow(const TriangleLanes& local) {
  constexpr int kDepth = 3 - U - V;
  const LaneMask clockwise = kDepth == 1 ? local.normal[1] > ints(0) : local.normal[kDepth] < ints(0);
  IntLanes start[3];
  IntLanes step_u[3];
  IntLanes step_v[3];
  for (int edge = 0; edge < 3; ++edge) {
    const IntLanes* const from = local.corner[edge];
    const IntLanes* const to = local.corner[(edge + 1) % 3];
    const IntLanes a = step_u[edge] = hn::IfThenElse(clockwise, to[V] - from[V], from[V] - to[V]);
    const IntLanes b = step_v[edge] = hn::IfThenElse(clockwise, from[U] - to[U], to[U] - from[U]);
    start[edge] =
        whole_voxels(reach_of_target<kTarget>(a, b) - a * past_voxel(from[U]) - b * past_voxel(from[V])) -
        a * whole_voxels(from[U]) - b * whole_voxels(from[V]);
  }
  IntLanes outside[2] = {ints(0), ints(0)};
  VOXHOOD_UNROLL
  for (int v = 0; v < kRows; ++v) {
    IntLanes value[3] = {start[0], start[1], start[2]};
    IntLanes row = ints(0);
    VOXHOOD_UNROLL
    for (int u = 0; u < 4; ++u) {
      row = with_sign<kStride<U>>(row, hn::Or3(value[0], value[1], value[2]));
      for (int edge = 0; edge < 3; ++edge) value[edge] = value[edge] + step_u[edge];
    }
    for (int edge = 0; edge < 3; ++edge) start[edge] = start[edge] + step_v[edge];
    const int first_cell = v * kStride<V>;
    IntLanes& half = outside[first_cell / 32];
    half = half | hn::ShiftLeftSame(shifted_down<31 - 3 * kStride<U>>(row), first_cell % 32);
  }
  const IntLanes extrude = ints(kExtrude<kDepth>);
  return {hn::Not(outside[0] * extrude), hn::Not(outside[kDepth == 2 ? 0 : 1] * extrude)};
}

/// The cells at which start + normal . cell is negative or, with kHasLimit, over the limit.
template <bool kHasLimit>
HWY_INLINE CellLanes beyond_plane(const TriangleLanes& local, IntLanes start, IntLanes limit) {
  IntLanes layers[4];
  for (IntLanes& layer : layers) {
    layer = ints(0);
    IntLanes row_start = start;
    VOXHOOD_UNROLL
    for (int y = 0; y < 4; ++y) {
      IntLanes value = row_start;
      VOXHOOD_UNROLL
      for (int x = 0; x < 4; ++x) {
        layer = with_sign<1>(layer, kHasLimit ? value | (limit - value) : value);
        value = value + local.normal[0];
      }
      row_start = row_start + local.normal[1];
    }
    start = start + local.normal[2];
  }
  return {shifted_down<16>(layers[0]) | layers[1], shifted_down<16>(layers[2]) | layers[3]};
}

/// As mask::within_plane.
template <Target kTarget>
HWY_INLINE CellLanes within_plane(const TriangleLanes& local) {
  const IntLanes(&normal)[3] = local.normal;
  const IntLanes zero = ints(0);
  IntLanes above;
  IntLanes below;
  if constexpr (kTarget == Target::cube) {
    const IntLanes rise = hn::Max(normal[0], zero) + hn::Max(normal[1], zero) + hn::Max(normal[2], zero);
    const IntLanes fall = rise - normal[0] - normal[1] - normal[2];
    const HeightLanes height = height_at(local, 0);
    above = rise + height.voxels + whole_voxels(height.units - one_where(rise > zero));
    below = fall - height.voxels + whole_voxels(hn::Neg(height.units) - one_where(fall > zero));
  } else {
    const IntLanes rise = hn::Max(normal[0], hn::Max(normal[1], normal[2]));
    const IntLanes fall = hn::Neg(hn::Min(normal[0], hn::Min(normal[1], normal[2])));
    const IntLanes steepest = hn::Max(rise, fall);
    const HeightLanes arm{hn::ShiftRight<1>(steepest), hn::ShiftLeft<kVoxelShift - 1>(steepest & ints(1))};
    const HeightLanes height = height_at(local, kUnitsPerVoxel / 2);
    above = arm.voxels + height.voxels + whole_voxels(arm.units + height.units - one_where(rise > fall));
    below = arm.voxels - height.voxels + whole_voxels(arm.units - height.units - one_where(fall > rise));
  }
  const CellLanes beyond = beyond_plane<true>(local, above, above + below);
  return {hn::Not(beyond.low), hn::Not(beyond.high)};
}

/// The slices along an axis that the triangle's bounds meet, with kBits bits for each.
template <int kBits>
HWY_INLINE IntLanes slices_within_bounds(const TriangleLanes& local, int axis) {
  const auto& corner = local.corner;
  const IntLanes lowest = hn::Min(corner[0][axis], hn::Min(corner[1][axis], corner[2][axis]));
  const IntLanes highest = hn::Max(corner[0][axis], hn::Max(corner[1][axis], corner[2][axis]));
  const IntLanes first = hn::Max(whole_voxels(lowest), ints(0));
  const IntLanes last = hn::Min(whole_voxels(highest), ints(3));
  return shifted_up(ints(1 << kBits), last * ints(kBits)) - shifted_up(ints(1), first * ints(kBits));
}

HWY_INLINE CellLanes within_bounds(const TriangleLanes& local) {
  const IntLanes layer =
      slices_within_bounds<1>(local, 0) * ints(kExtrude<1>) & slices_within_bounds<4>(local, 1);
  const IntLanes layers = slices_within_bounds<1>(local, 2);
  const IntLanes spread = layers | hn::ShiftLeft<15>(layers);
  const IntLanes twice = ints(kExtrude<2>);
  return {layer * (spread & twice), layer * (shifted_down<2>(spread) & twice)};
}

/// As brick_mask.
template <Target kTarget>
HWY_INLINE CellLanes brick_masks(const TriangleLanes& local) {
  const CellLanes shadows =
      both(within_shadow<kTarget, 0, 1>(local),
           both(within_shadow<kTarget, 1, 2>(local), within_shadow<kTarget, 0, 2>(local)));
  return both(shadows, both(within_plane<kTarget>(local), within_bounds(local)));
}

}  // namespace voxhood::detail::HWY_NAMESPACE
