// Vectors of 32-bit lanes for one of Highway's targets, followed by the file that uses them. It is included
// once for each target; see for_each_target.hpp.
#include <hwy/highway.h>

#if (HWY_TARGET & VOXHOOD_LANES_TARGETS) != 0 && (HWY_ARCH_X86 || HWY_ARCH_ARM_A64)
HWY_BEFORE_NAMESPACE();
namespace voxhood::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<std::int32_t> kInts;
inline constexpr hn::ScalableTag<std::uint32_t> kWords;
inline constexpr hn::ScalableTag<float> kFloats;
inline constexpr std::uint32_t kLanes = HWY_LANES(std::int32_t);

/// Sums and products wrap around.
using IntLanes = hn::Vec<hn::ScalableTag<std::int32_t>>;
using FloatLanes = hn::Vec<hn::ScalableTag<float>>;
using LaneMask = hn::Mask<hn::ScalableTag<std::int32_t>>;

template <class Integer>
HWY_INLINE IntLanes ints(Integer value) {
  return hn::Set(kInts, static_cast<std::int32_t>(value));
}

HWY_INLINE FloatLanes floats(float value) { return hn::Set(kFloats, value); }

HWY_INLINE IntLanes load(const std::int32_t* first) { return hn::LoadU(kInts, first); }
HWY_INLINE IntLanes load(const std::uint32_t* first) { return hn::BitCast(kInts, hn::LoadU(kWords, first)); }
HWY_INLINE FloatLanes load(const float* first) { return hn::LoadU(kFloats, first); }
HWY_INLINE void store(std::int32_t* first, IntLanes lanes) { hn::StoreU(lanes, kInts, first); }
HWY_INLINE void store(float* first, FloatLanes lanes) { hn::StoreU(lanes, kFloats, first); }
HWY_INLINE void store(std::uint32_t* first, IntLanes lanes) {
  hn::StoreU(hn::BitCast(kWords, lanes), kWords, first);
}

/// Shifts zeros in.
template <int kBits>
HWY_INLINE IntLanes shifted_down(IntLanes lanes) {
  return hn::BitCast(kInts, hn::ShiftRight<kBits>(hn::BitCast(kWords, lanes)));
}

/// Each count must lie from 0 to 31.
HWY_INLINE IntLanes shifted_down(IntLanes lanes, IntLanes counts) {
  return hn::BitCast(kInts, hn::BitCast(kWords, lanes) >> hn::BitCast(kWords, counts));
}

HWY_INLINE IntLanes shifted_up(IntLanes lanes, IntLanes counts) {
  return hn::BitCast(kInts, hn::BitCast(kWords, lanes) << hn::BitCast(kWords, counts));
}

HWY_INLINE IntLanes one_where(LaneMask holds) { return hn::IfThenElseZero(holds, ints(1)); }

/// A bit for each lane in which it holds.
template <class Tag>
HWY_INLINE std::uint32_t lanes_where(Tag tag, hn::Mask<Tag> holds) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(tag, holds, bytes);
  return bytes[0] | std::uint32_t{bytes[1]} << 8;
}

HWY_INLINE std::uint32_t lanes_where(LaneMask holds) { return lanes_where(kInts, holds); }

/// For each set of lanes, their numbers.
inline constexpr auto kLaneLists = [] {
  std::array<std::array<std::int32_t, 8>, 256> lists{};
  for (std::size_t lanes = 0; lanes < lists.size(); ++lanes) {
    std::size_t count = 0;
    for (std::int32_t lane = 0; lane < 8; ++lane) {
      if ((lanes >> lane & 1) != 0) lists[lanes][count++] = lane;
    }
  }
  return lists;
}();

/// The kept lanes come first.
HWY_INLINE IntLanes packed(IntLanes lanes, LaneMask kept) {
  if constexpr (kLanes > 8) return hn::Compress(lanes, kept);
  // Without the instruction, Highway 1.0's own table is copied to the stack at each call.
  return hn::TableLookupLanes(lanes, hn::SetTableIndices(kInts, kLaneLists[lanes_where(kept)].data()));
}

}  // namespace voxhood::detail::HWY_NAMESPACE

#include VOXHOOD_LANES_FILE
HWY_AFTER_NAMESPACE();
#endif
