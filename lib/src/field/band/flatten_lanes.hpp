// PlaneTriangle's constructor, with a triangle and a tile in each lane. It rounds as that does, step by step.
// It is compiled for each target; see exec/for_each_target.hpp.
namespace voxhood::detail::HWY_NAMESPACE {

struct VectorLanes {
  FloatLanes x;
  FloatLanes y;
  FloatLanes z;
};

HWY_INLINE VectorLanes scaled(const VectorLanes& a, FloatLanes factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}
HWY_INLINE FloatLanes dot(const VectorLanes& a, const VectorLanes& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

HWY_INLINE VectorLanes cross(const VectorLanes& a, const VectorLanes& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

class Flattener {
 public:
  /// Takes 1 to kLanes triangles.
  // NOLINTNEXTLINE(*-member-init): the arrays are written before they are read.
  explicit Flattener(std::span<const TriangleInTile> triangles) {
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      const TriangleInTile& own = triangles[smaller<std::size_t>(lane, triangles.size() - 1)];
      const Ints center = center_of_tile(own.tile);
      for (int corner = 0; corner < 3; ++corner) {
        for (int axis = 0; axis < 3; ++axis) {
          corners_[corner][axis][lane] = own.triangle->corner[corner][axis] - center[axis];
        }
      }
    }
  }

  /// Returns a bit for each lane that it could take: a triangle with an area, whose normal fits 32 bits.
  HWY_INLINE std::uint32_t lay_flat() {
    constexpr std::int32_t kLongest = 1 << 15;
    IntLanes at[3][3];
    LaneMask fits = hn::FirstN(kInts, kLanes);
    for (int axis = 0; axis < 3; ++axis) {
      for (int corner = 0; corner < 3; ++corner) at[corner][axis] = load(corners_[corner][axis]);
      const IntLanes extent = hn::Max(at[0][axis], hn::Max(at[1][axis], at[2][axis])) -
                              hn::Min(at[0][axis], hn::Min(at[1][axis], at[2][axis]));
      fits = hn::AndNot(extent > ints(kLongest), fits);
    }
    const VectorLanes normal = scaled({shadow_area(at, 1, 2), shadow_area(at, 2, 0), shadow_area(at, 0, 1)},
                                      floats(kScale * kScale));
    start_at_longest_edge(at);

    const VectorLanes base = between(at[0], at[1]);
    const FloatLanes length = hn::Sqrt(dot(base, base));
    const FloatLanes twice_area = hn::Sqrt(dot(normal, normal));
    const VectorLanes u_axis = scaled(base, floats(1) / length);
    const VectorLanes w_axis = scaled(normal, floats(1) / twice_area);
    const VectorLanes v_axis = cross(w_axis, u_axis);
    const FloatLanes run = hn::Min(hn::Max(dot(between(at[0], at[2]), u_axis), floats(0)), length);
    const FloatLanes rise = twice_area / length;

    const VectorLanes start = between({ints(0), ints(0), ints(0)}, at[0]);
    const FloatLanes half = floats(0.5F);
    const FloatLanes from_center = dot(start, u_axis);
    const FloatLanes first = near_tile(floats(2) * from_center) * half;
    const FloatLanes last = near_tile(floats(2) * (from_center + length)) * half;
    const FloatLanes u = from_center - (first + last) * half;
    const FloatLanes v = dot(start, v_axis);
    put_axis(0, u_axis, u + run);
    put_axis(4, v_axis, v);
    put_axis(8, w_axis, hn::Neg(dot(start, w_axis)));
    put_edge(12, u, v, run, rise);
    put_edge(17, u + run, v + rise, length - run, hn::Neg(rise));
    store(members_[22], hn::Neg(first + last) * half);
    store(members_[23], (last - first) * half);
    return lanes_where(hn::And(fits, hn::RebindMask(kInts, twice_area > floats(0))));
  }

  [[nodiscard]] PlaneTriangle triangle(std::uint32_t lane) const {
    float members[kMembers];
    for (std::uint32_t member = 0; member < kMembers; ++member) members[member] = members_[member][lane];
    return with_same_bits<PlaneTriangle>(members);
  }

 private:
  static constexpr float kScale = 1 / (PlaneTriangle::kUnit * kUnitsPerVoxel);
  static constexpr std::uint32_t kMembers = sizeof(PlaneTriangle) / sizeof(float);

  static HWY_INLINE FloatLanes near_tile(FloatLanes end) {
    return hn::Min(hn::Max(end, floats(-4)), floats(4));
  }

  static HWY_INLINE FloatLanes shadow_area(const IntLanes (&at)[3][3], int u, int v) {
    return hn::ConvertTo(kFloats, (at[1][u] - at[0][u]) * (at[2][v] - at[0][v]) -
                                      (at[1][v] - at[0][v]) * (at[2][u] - at[0][u]));
  }

  static HWY_INLINE VectorLanes between(const IntLanes (&from)[3], const IntLanes (&to)[3]) {
    return scaled({hn::ConvertTo(kFloats, to[0] - from[0]), hn::ConvertTo(kFloats, to[1] - from[1]),
                   hn::ConvertTo(kFloats, to[2] - from[2])},
                  floats(kScale));
  }

  static HWY_INLINE void start_at_longest_edge(IntLanes (&at)[3][3]) {
    for (int turn = 0; turn < 2; ++turn) {
      FloatLanes squared[3];
      for (int edge = 0; edge < 3; ++edge) {
        const VectorLanes along = between(at[edge], at[(edge + 1) % 3]);
        squared[edge] = dot(along, along);
      }
      const LaneMask turns = hn::RebindMask(kInts, squared[0] < hn::Max(squared[1], squared[2]));
      for (int axis = 0; axis < 3; ++axis) {
        const IntLanes first = at[0][axis];
        at[0][axis] = hn::IfThenElse(turns, at[1][axis], first);
        at[1][axis] = hn::IfThenElse(turns, at[2][axis], at[1][axis]);
        at[2][axis] = hn::IfThenElse(turns, first, at[2][axis]);
      }
    }
  }

  HWY_INLINE void put_axis(std::uint32_t member, const VectorLanes& axis, FloatLanes next_member) {
    const VectorLanes per_voxel = scaled(axis, floats(1 / PlaneTriangle::kUnit));
    store(members_[member], per_voxel.x);
    store(members_[member + 1], per_voxel.y);
    store(members_[member + 2], per_voxel.z);
    store(members_[member + 3], next_member);
  }

  /// As PlaneTriangle::edge_from, for an edge that has a length.
  HWY_INLINE void put_edge(std::uint32_t member, FloatLanes u, FloatLanes v, FloatLanes run,
                           FloatLanes rise) {
    const FloatLanes length = hn::Sqrt(run * run + rise * rise);
    const FloatLanes per_length = floats(1) / length;
    const FloatLanes normal_u = hn::Neg(rise) * per_length;
    const FloatLanes normal_v = run * per_length;
    const FloatLanes first = near_tile(u * normal_v - v * normal_u);
    const FloatLanes last = near_tile(u * normal_v - v * normal_u + length);
    store(members_[member], normal_u);
    store(members_[member + 1], normal_v);
    store(members_[member + 2], hn::Neg(u * normal_u + v * normal_v));
    store(members_[member + 3], hn::Neg(first + last) * floats(0.5F));
    store(members_[member + 4], (last - first) * floats(0.5F));
  }

  alignas(64) std::int32_t corners_[3][3][kLanes];  ///< From the tile's centre.
  float members_[kMembers][kLanes];                 ///< PlaneTriangle's floats, in their order.
};

}  // namespace voxhood::detail::HWY_NAMESPACE
