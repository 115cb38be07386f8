// A complete Morton code has 66 bits, so the voxels are sorted by ten bits of each coordinate at a time.
#include "voxhood/detail/exec/sort.hpp"
#include "voxhood/listing.hpp"
#include "voxhood/queries.hpp"

namespace voxhood {
namespace {

constexpr std::uint32_t kBitsAPass = 10;

struct CodeStep {
  const Int3* voxels;
  std::uint32_t* codes;
  std::uint32_t lowest_bit;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Int3 voxel = voxels[index];
    codes[index] = spread(voxel.x) | spread(voxel.y) << 1 | spread(voxel.z) << 2;
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint32_t spread(std::int32_t coordinate) const {
    const std::uint32_t bits = static_cast<std::uint32_t>(coordinate + kCoordinateLimit) >> lowest_bit;
    std::uint32_t code = 0;
    for (std::uint32_t bit = 0; bit < kBitsAPass; ++bit) code |= (bits >> bit & 1) << 3 * bit;
    return code;
  }
};

}  // namespace

Buffer<Int3> list_in_morton_order(const Grid& grid, Stream stream) {
  const std::uint64_t total = count_shared_voxels(grid, grid, stream);
  if (total > INT32_MAX) {
    throw Error(std::to_string(total) + " voxels are too many to sort: the limit is " +
                std::to_string(INT32_MAX));
  }
  if (total == 0) return {};
  const auto count = static_cast<std::uint32_t>(total);
  const detail::Context context = detail::context_of(grid, stream);
  Buffer<Int3> voxels(count, grid.memory(), stream);
  Buffer<Int3> sorted(count, grid.memory(), stream);
  Buffer<std::uint32_t> codes(2 * total, grid.memory(), stream);
  Buffer<std::uint64_t> listed(1, grid.memory(), stream);
  Buffer<std::byte> scratch(detail::sort_bytes<Int3>(context, count), grid.memory(), stream);
  list_voxels_async(grid, voxels, listed.data(), stream);
  for (std::uint32_t bit = 0; 2 * kCoordinateLimit >> bit > 1; bit += kBitsAPass) {
    detail::for_each(context, count, CodeStep{voxels.data(), codes.data(), bit});
    detail::sort_pairs<Int3>(
        context, {codes.data(), voxels.data(), codes.data() + count, sorted.data(), count}, scratch.data());
    std::swap(voxels, sorted);
  }
  context.synchronize();
  return voxels;
}

}  // namespace voxhood
