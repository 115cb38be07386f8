#include "field/sample_vectors.hpp"

#include "field/sample_cpu.hpp"
#include "voxhood/detail/exec/parallel_for.hpp"

#define VOXHOOD_LANES_FILE "field/sample_lanes.hpp"
#define VOXHOOD_LANES_FUSE
#include "exec/for_each_target.hpp"

namespace voxhood::detail {

void sample_on_cpu(const FieldView& view, const Locations& points, FieldSample* samples) {
  using SampleRange = decltype(&sample_range);
  const SampleRange tuned = VOXHOOD_VECTOR_ROUTINE(SampleRange, sample_in_lanes);
  parallel_chunks(points.array.count, 2048, [&](std::size_t begin, std::size_t end) {
    (tuned != nullptr ? tuned : sample_range)(view, points, begin, end, samples);
  });
}

}  // namespace voxhood::detail
