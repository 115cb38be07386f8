// sample_cpu.hpp's code with a target's instructions: fused multiply-adds, roundings, bit counts and such
// vectors as the compiler finds. It is compiled for each target; see exec/for_each_target.hpp.
namespace voxhood::detail::HWY_NAMESPACE {

HWY_FLATTEN inline void sample_in_lanes(const FieldView& view, const Locations& points, std::size_t begin,
                                        std::size_t end, FieldSample* samples) {
  sample_range(view, points, begin, end, samples);
}

}  // namespace voxhood::detail::HWY_NAMESPACE
