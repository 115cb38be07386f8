#include "kernels/crop.hpp"

#include <algorithm>

#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::python {
namespace {

struct CropStep {
  Int3 start;
  std::size_t extents[3];
  std::size_t first;
  Int3* voxels;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const std::size_t number = first + index;
    const std::size_t line = number / extents[2];
    const auto at = [](std::int32_t low, std::size_t offset) {
      return low + static_cast<std::int32_t>(offset);
    };
    voxels[index] = {at(start.x, line / extents[1] % extents[0]), at(start.y, line % extents[1]),
                     at(start.z, number % extents[2])};
  }
};

}  // namespace

void for_each_part(const Call& call, const Crop& crop, std::size_t crops,
                   const std::function<void(std::span<Int3>, std::size_t)>& visit) {
  constexpr std::size_t kPart = std::size_t{1} << 21;
  const std::size_t total = crops * count_of(crop.shape());
  const std::span<Int3> voxels = call.scratch<Int3>(std::min(total, kPart));
  const auto along = [&](std::size_t axis) { return static_cast<std::size_t>(crop.extents.at(axis)); };
  CropStep step{
      {crop.start[0], crop.start[1], crop.start[2]}, {along(0), along(1), along(2)}, 0, voxels.data()};
  for (; step.first < total; step.first += kPart) {
    const std::size_t count = std::min(total - step.first, kPart);
    detail::for_each(call.context(), count, step);
    visit(voxels.first(count), step.first);
  }
}

}  // namespace voxhood::python
