// Tests a triangle whose numbers need 64 bits. It is compiled for each target; see exec/for_each_target.hpp.
//
// Most of such a triangle's columns lie wholly within its shadow. There it is the same as its plane, which is
// tested with a cell in each lane.
namespace voxhood::detail::HWY_NAMESPACE {

class LargeTriangle {
 public:
  explicit LargeTriangle(const Triangle& triangle) : triangle_(triangle), normal_(triangle.normal()) {
    for (std::uint32_t cell = 0; cell < 64; ++cell) {
      const Ints offset = cell_offset(cell);
      rises_[cell] = normal_.along[0] * offset.x + normal_.along[1] * offset.y + normal_.along[2] * offset.z;
    }
  }

  [[nodiscard]] bool covers(const Candidates& column) const {
    const int u = (column.depth_axis + 1) % 3;
    const int v = (column.depth_axis + 2) % 3;
    const bool clockwise = normal_.along[column.depth_axis] < 0;
    std::int64_t signs = -1;
    for (int edge = 0; edge < 3; ++edge) {
      const HalfPlane outside = HalfPlane::of_edge(triangle_, edge, u, v, !clockwise);
      signs &= outside.max_value(column.u * kUnitsPerBrick, column.v * kUnitsPerBrick, kUnitsPerBrick);
    }
    return signs < 0;
  }

  template <Target kTarget>
  [[nodiscard]] std::uint64_t mask_in(const LocalTriangle& local, bool is_covered) const {
    if (!is_covered) return brick_mask<kTarget>(local);
    const mask::PlaneReach reach = mask::reach_from_plane<kTarget>(local);
    return rises_below(reach.below + 1) & ~rises_below(-reach.above);
  }

  [[nodiscard]] Crossings crossings_in(const LocalTriangle& local, bool is_covered) const {
    if (!is_covered) return crossings_of(local);
    return crossings_on(local, {kAllCells, kAllCells, kAllCells},
                        [this](std::int64_t start) { return rises_below(-start); });
  }

 private:
  [[nodiscard]] std::uint64_t rises_below(std::int64_t limit) const {
    constexpr hn::ScalableTag<std::int64_t> kWide;
    std::uint64_t cells = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t first = 0; first < 64; first += kLanes / 2) {
      const auto is_below = hn::LoadU(kWide, rises_ + first) < hn::Set(kWide, limit);
      cells |= std::uint64_t{lanes_where(kWide, is_below)} << first;
    }
    return cells;
  }

  Triangle triangle_;
  Normal normal_;
  std::int64_t rises_[64] = {};  ///< normal . cell
};

}  // namespace voxhood::detail::HWY_NAMESPACE
