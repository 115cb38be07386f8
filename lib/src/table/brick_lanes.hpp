// Bricks in the lanes of vectors. It is compiled for each target; see exec/for_each_target.hpp.
namespace voxhood::detail::HWY_NAMESPACE {

/// A mask of cells in each lane.
struct CellLanes {
  IntLanes low;
  IntLanes high;
};

HWY_INLINE CellLanes both(const CellLanes& a, const CellLanes& b) { return {a.low & b.low, a.high & b.high}; }

/// As cell_index.
HWY_INLINE IntLanes cell_indices(IntLanes x, IntLanes y, IntLanes z) {
  return hn::OrAnd(hn::OrAnd(x & ints(3), hn::ShiftLeft<2>(y), ints(3 << 2)), hn::ShiftLeft<4>(z),
                   ints(3 << 4));
}

/// The two words of BrickKey::order.
struct OrderLanes {
  IntLanes hash;
  IntLanes high;
};

HWY_INLINE OrderLanes order_of(IntLanes x, IntLanes y, IntLanes z, IntLanes level) {
  const IntLanes high = hn::Or3(shifted_down<12>(y), hn::ShiftLeft<8>(z), hn::ShiftLeft<28>(level));
  const IntLanes product = (high ^ shifted_down<8>(high)) * ints(0x9e3779b1U);
  IntLanes bits = (x | hn::ShiftLeft<20>(y)) ^ product ^ shifted_down<15>(product);
  bits = (bits ^ shifted_down<16>(bits)) * ints(0x85ebca6bU);
  bits = (bits ^ shifted_down<13>(bits)) * ints(0xc2b2ae35U);
  return {bits ^ shifted_down<16>(bits), high};
}

}  // namespace voxhood::detail::HWY_NAMESPACE
