// PlaneTriangle's measurements, with a voxel or a brick in each lane. They round as the shared ones do, step
// by step. It is compiled for each target; see exec/for_each_target.hpp.
namespace voxhood::detail::HWY_NAMESPACE {

class PlaneLanes : PlaneTriangle {
 public:
  explicit PlaneLanes(const PlaneTriangle& triangle) : PlaneTriangle(triangle) {}

  HWY_INLINE void lower_squared_distances(std::uint64_t bricks, TileValues& squared) const {
    for (; bricks != 0; bricks &= bricks - 1) {
      const std::uint32_t brick = lowest_bit(bricks);
      const Floats first = first_voxel_in_tile(brick);
      VOXHOOD_UNROLL
      for (std::uint32_t cell = 0; cell < kBlockSize; cell += kLanes) {
        const FloatLanes own = squared_distances({floats(first.x) + load(&kCellOffsets[0][cell]),
                                                  floats(first.y) + load(&kCellOffsets[1][cell]),
                                                  floats(first.z) + load(&kCellOffsets[2][cell])});
        store(&squared[brick][cell], hn::Min(own, load(&squared[brick][cell])));
      }
    }
  }

  [[nodiscard]] HWY_INLINE std::uint64_t bricks_within(float reach, const Floats& centroid,
                                                       std::uint64_t bricks) const {
    const FloatLanes farthest = floats(reach / kUnit + kBrickHalfSpan * w_axis_.manhattan_length());
    std::uint64_t within = 0;
    for (std::uint32_t first = 0; first < 64; first += kLanes) {
      if ((bricks >> first & ((1U << kLanes) - 1)) == 0) continue;
      const VectorLanes center = centers_from(first);
      const FloatLanes height =
          floats(w_axis_.x) * center.x +
          (floats(w_axis_.y) * center.y + (floats(w_axis_.z) * center.z + floats(center_w_)));
      const Mask is_near_centroid =
          squared_gap(center.x, centroid.x) <=
          floats(reach * reach) - squared_gap(center.z, centroid.z) - squared_gap(center.y, centroid.y);
      const Mask holds =
          hn::And(hn::Abs(height) <= farthest, hn::Or(is_near_centroid, may_reach(center, reach / kUnit)));
      within |= std::uint64_t{lanes_where(kFloats, holds)} << first;
    }
    return bricks & within;
  }

 private:
  using Mask = hn::Mask<hn::ScalableTag<float>>;

  struct Edges {
    FloatLanes normal_u;
    FloatLanes normal_v;
    FloatLanes beside;
    FloatLanes along;
    FloatLanes half_length;
  };

  static HWY_INLINE FloatLanes not_negative(FloatLanes value) { return hn::Max(value, floats(0)); }

  static HWY_INLINE VectorLanes centers_from(std::uint32_t brick) {
    const FloatLanes first = floats(center_in_tile(0).x);
    return {hn::MulAdd(floats(4), load(&kCellOffsets[0][brick]), first),
            hn::MulAdd(floats(4), load(&kCellOffsets[1][brick]), first),
            hn::MulAdd(floats(4), load(&kCellOffsets[2][brick]), first)};
  }

  static HWY_INLINE FloatLanes squared_gap(FloatLanes center, float centroid) {
    const FloatLanes gap = not_negative(hn::Abs(center - floats(centroid)) - floats(kBrickHalfSpan));
    return gap * gap;
  }

  static HWY_INLINE FloatLanes along(const Floats& axis, const VectorLanes& at) {
    return floats(axis.x) * at.x + floats(axis.y) * at.y + floats(axis.z) * at.z;
  }

  static HWY_INLINE FloatLanes fused_along(const Floats& axis, const VectorLanes& at, FloatLanes from_z) {
    return hn::MulAdd(floats(axis.x), at.x, hn::MulAdd(floats(axis.y), at.y, from_z));
  }

  static HWY_INLINE Edges edges_of(const Edge& edge) {
    return {floats(edge.normal_u), floats(edge.normal_v), floats(edge.beside), floats(edge.along),
            floats(edge.half_length)};
  }

  static HWY_INLINE Edges either(Mask holds, const Edges& a, const Edges& b) {
    return {hn::IfThenElse(holds, a.normal_u, b.normal_u), hn::IfThenElse(holds, a.normal_v, b.normal_v),
            hn::IfThenElse(holds, a.beside, b.beside), hn::IfThenElse(holds, a.along, b.along),
            hn::IfThenElse(holds, a.half_length, b.half_length)};
  }

  [[nodiscard]] HWY_INLINE Edges sides_at(FloatLanes u) const {
    return either(u < floats(apex_u_), edges_of(left_), edges_of(right_));
  }

  [[nodiscard]] HWY_INLINE FloatLanes squared_distances(const VectorLanes& at) const {
    const FloatLanes u = fused_along(u_axis_, at, hn::MulAdd(floats(u_axis_.z), at.z, floats(center_u_)));
    const FloatLanes v = fused_along(v_axis_, at, floats(v_axis_.z) * at.z);
    const FloatLanes w = fused_along(w_axis_, at, hn::MulAdd(floats(w_axis_.z), at.z, floats(center_w_)));
    const Edges side = sides_at(u);
    const FloatLanes beside_side = hn::MulAdd(u, side.normal_u, hn::MulAdd(v, side.normal_v, side.beside));
    const FloatLanes along_side = hn::MulAdd(u, side.normal_v, hn::NegMulAdd(v, side.normal_u, side.along));
    const Mask is_below = v < floats(base_v_);
    const FloatLanes beside = not_negative(hn::IfThenElse(is_below, floats(base_v_) - v, beside_side));
    const FloatLanes past = not_negative(hn::IfThenElse(is_below, hn::Abs(u) - floats(base_half_length_),
                                                        hn::Abs(along_side) - side.half_length));
    return hn::MulAdd(beside, beside, hn::MulAdd(past, past, w * w));
  }

  [[nodiscard]] HWY_INLINE Mask may_reach(const VectorLanes& center, float reach) const {
    const FloatLanes u = along(u_axis_, center) + floats(center_u_);
    const FloatLanes v = along(v_axis_, center);
    const FloatLanes w = along(w_axis_, center) + floats(center_w_);
    const Edges edge =
        either(v < floats(base_v_), edges_of({0, -1, base_v_, 0, base_half_length_}), sides_at(u));
    const FloatLanes beside = not_negative(u * edge.normal_u + v * edge.normal_v + edge.beside);
    const FloatLanes along_edge = u * edge.normal_v - v * edge.normal_u + edge.along;
    const FloatLanes past = hn::CopySign(not_negative(hn::Abs(along_edge) - edge.half_length), along_edge);
    const VectorLanes away{beside * edge.normal_u + past * edge.normal_v,
                           beside * edge.normal_v - past * edge.normal_u, w};
    const FloatLanes manhattan = hn::Abs(along({u_axis_.x, v_axis_.x, w_axis_.x}, away)) +
                                 hn::Abs(along({u_axis_.y, v_axis_.y, w_axis_.y}, away)) +
                                 hn::Abs(along({u_axis_.z, v_axis_.z, w_axis_.z}, away));
    const FloatLanes squared = beside * beside + past * past + w * w;
    const FloatLanes gap_times_distance = not_negative(squared - floats(kBrickHalfSpan) * manhattan);
    return gap_times_distance * gap_times_distance <= floats(reach * reach) * squared;
  }
};

}  // namespace voxhood::detail::HWY_NAMESPACE
