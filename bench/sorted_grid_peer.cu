#include <algorithm>
#include <bit>
#include <cmath>
#include <cub/device/device_radix_sort.cuh>
#include <string>

#include "common/audited_memory.hpp"
#include "common/cuda_handles.cuh"
#include "for_each_index.hpp"
#include "sorted_grid_peer.hpp"
#include "voxhood/buffer.hpp"

namespace voxhood::bench {
namespace {

/// A box of cells, with an empty layer around the points.
struct DenseCells {
  Float3 lowest;
  float per_unit;
  Int3 size;

  static DenseCells over(std::span<const Float3> points, float cell_size) {
    DenseCells cells{{}, 1 / cell_size, {}};
    const auto fit = [&](float Float3::* axis) {
      const auto [low, high] = std::ranges::minmax(points, {}, axis);
      cells.lowest.*axis = low.*axis;
      return static_cast<std::int32_t>((high.*axis - low.*axis) * cells.per_unit) + 3;
    };
    cells.size = {fit(&Float3::x), fit(&Float3::y), fit(&Float3::z)};
    return cells;
  }

  [[nodiscard]] double count() const { return static_cast<double>(size.x) * size.y * size.z; }

  template <class Point>
  [[nodiscard]] VOXHOOD_HD std::int32_t cell_of(const Point& point) const {
    const auto along = [&](float offset) { return static_cast<std::int32_t>(offset * per_unit) + 1; };
    return along(point.x - lowest.x) +
           size.x * (along(point.y - lowest.y) + size.y * along(point.z - lowest.z));
  }
};

struct NumberByCell {
  DenseCells cells;
  const Float3* points;
  std::uint32_t* keys;
  std::uint32_t* numbers;

  VOXHOOD_HD void operator()(std::size_t index) const {
    keys[index] = static_cast<std::uint32_t>(cells.cell_of(points[index]));
    numbers[index] = static_cast<std::uint32_t>(index);
  }
};

struct GatherByCell {
  const Float3* points;
  const std::uint32_t* keys;
  const std::uint32_t* numbers;
  std::uint32_t count;
  float4* sorted;
  uint2* ranges;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto rank = static_cast<std::uint32_t>(index);
    const Float3 point = points[numbers[rank]];
    sorted[rank] = {point.x, point.y, point.z, 0};
    const std::uint32_t key = keys[rank];
    if (rank == 0 || keys[rank - 1] != key) ranges[key].x = rank;
    if (rank + 1 == count || keys[rank + 1] != key) ranges[key].y = rank + 1;
  }
};

template <bool kJoinsRows>
__global__ void count_in_cells(DenseCells cells, float squared_radius, std::uint32_t count,
                               const float4* __restrict__ sorted, const uint2* __restrict__ ranges,
                               const std::uint32_t* __restrict__ numbers, std::uint32_t* counts) {
  const std::uint32_t rank = blockIdx.x * blockDim.x + threadIdx.x;
  if (rank >= count) return;
  const float4 own = sorted[rank];
  std::uint32_t found = 0;
  const auto count_range = [&](uint2 range) {
    for (std::uint32_t next = range.x; next < range.y; ++next) {
      const float4 other = sorted[next];
      const float x = other.x - own.x;
      const float y = other.y - own.y;
      const float z = other.z - own.z;
      found += x * x + y * y + z * z <= squared_radius ? 1 : 0;
    }
  };
  const uint2* const center = ranges + cells.cell_of(own);
  for (int z = -1; z <= 1; ++z) {
    for (int y = -1; y <= 1; ++y) {
      const int step = cells.size.x * (y + cells.size.y * z);
      const uint2* const row = center + step;
      if constexpr (kJoinsRows) {
        const std::uint32_t end = max(row[-1].y, max(row[0].y, row[1].y));
        const std::uint32_t length = row[-1].y - row[-1].x + row[0].y - row[0].x + row[1].y - row[1].x;
        count_range({end - length, end});
      } else {
        for (int x = -1; x <= 1; ++x) count_range(row[x]);
      }
    }
  }
  counts[numbers[rank]] = found;
}

class SortedGrid {
 public:
  SortedGrid(const Machine& machine, const DenseCells& cells, std::size_t count, MemoryResource& memory)
      : machine_(&machine),
        cells_(cells),
        count_(static_cast<std::uint32_t>(count)),
        ranges_(static_cast<std::size_t>(cells.count()), memory),
        sorted_(count, memory),
        keys_(count, memory),
        numbers_(count, memory),
        sorted_keys_(count, memory),
        sorted_numbers_(count, memory) {
    scratch_ = {sort(), memory};
  }

  void build(const Float3* points) {
    test::check_cuda(cudaMemsetAsync(ranges_.data(), 0, ranges_.size() * sizeof(uint2), machine_->stream()));
    for_each_index(*machine_, count_, NumberByCell{cells_, points, keys_.data(), numbers_.data()});
    sort();
    for_each_index(*machine_, count_,
                   GatherByCell{points, sorted_keys_.data(), sorted_numbers_.data(), count_, sorted_.data(),
                                ranges_.data()});
  }

  void count(float radius, bool joins_rows, std::uint32_t threads, std::uint32_t* counts) const {
    auto* const kernel = joins_rows ? count_in_cells<true> : count_in_cells<false>;
    kernel<<<(count_ + threads - 1) / threads, threads, 0, machine_->stream()>>>(
        cells_, radius * radius, count_, sorted_.data(), ranges_.data(), sorted_numbers_.data(), counts);
    test::check_cuda(cudaGetLastError());
  }

 private:
  /// Without scratch, CUB only returns how much it needs.
  std::size_t sort() {
    std::size_t bytes = scratch_.size();
    test::check_cuda(cub::DeviceRadixSort::SortPairs(
        scratch_.data(), bytes, keys_.data(), sorted_keys_.data(), numbers_.data(), sorted_numbers_.data(),
        count_, 0, static_cast<int>(std::bit_width(ranges_.size() - 1)), machine_->stream()));
    return bytes;
  }

  const Machine* machine_;
  DenseCells cells_;
  std::uint32_t count_;
  Buffer<uint2> ranges_;
  Buffer<float4> sorted_;
  Buffer<std::uint32_t> keys_;
  Buffer<std::uint32_t> numbers_;
  Buffer<std::uint32_t> sorted_keys_;
  Buffer<std::uint32_t> sorted_numbers_;
  Buffer<std::byte> scratch_;
};

/// The finest cells that fit in memory, and coarser ones for as long as most cells are empty.
std::vector<DenseCells> cells_to_try(std::span<const Float3> points, float radius) {
  constexpr double kMostCells = 1 << 27;
  constexpr std::size_t kMostChoices = 3;
  const double few_cells = std::max(static_cast<double>(points.size()), 64.0);
  std::vector<DenseCells> choices;
  for (int doublings = 0; choices.size() < kMostChoices; ++doublings) {
    const DenseCells cells = DenseCells::over(points, std::ldexp(radius, doublings));
    if (cells.count() <= kMostCells) choices.push_back(cells);
    if (cells.count() <= few_cells) break;
  }
  return choices;
}

/// Floats may decide a pair at the radius the other way.
bool counts_nearly_agree(std::span<const std::uint32_t> found, std::span<const std::uint32_t> expected) {
  double difference = 0;
  double total = 0;
  for (std::size_t point = 0; point < expected.size(); ++point) {
    difference += std::abs(static_cast<double>(found[point]) - expected[point]);
    total += expected[point];
  }
  return difference <= 4 + 1e-5 * total;
}

}  // namespace

void time_sorted_grid(std::span<const Float3> points, float radius, std::span<const std::uint32_t> expected,
                      const Stopwatch& stopwatch, Section& section) {
  const Machine& machine = *stopwatch.machine;
  const Buffer<Float3> local(points, machine.memory());
  Buffer<std::uint32_t> counts(points.size(), machine.memory());
  const std::vector<DenseCells> choices = cells_to_try(points, radius);
  for (const bool joins_rows : {false, true}) {
    const std::string name = joins_rows ? "sorted grid, 9 ranges: " : "sorted grid, 27 cells: ";
    std::vector<Timing> best;
    for (const DenseCells& cells : choices) {
      test::AuditedMemory memory(Backend::cuda);
      SortedGrid grid(machine, cells, points.size(), memory);
      const std::string build_name =
          name + "build, in " + std::to_string(memory.live_bytes / points.size()) + " bytes a point";
      for (const std::uint32_t threads : {64U, 128U, 256U, 512U}) {
        const auto build = [&] { grid.build(local.data()); };
        const auto count = [&] { grid.count(radius, joins_rows, threads, counts.data()); };
        const Timing both = stopwatch.time(name + "build and count", points.size(), "points", [&] {
          build();
          count();
        });
        if (!best.empty() && both.median_ms >= best.back().median_ms) continue;
        require_right(counts_nearly_agree(counts.download(machine.stream()), expected), both);
        best = {stopwatch.time(build_name, points.size(), "points", build),
                stopwatch.time(name + "count", points.size(), "points", count), both};
      }
    }
    section.timings.insert(section.timings.end(), best.begin(), best.end());
  }
}

}  // namespace voxhood::bench
