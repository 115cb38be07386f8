#include <limits>
#include <numeric>

#include "support/layers.hpp"

namespace voxhood::test {
namespace {

/// Whole numbers, so that every order of addition gives the same sum.
double reduced_by_hand(const std::vector<double>& values, Reduction reduction, bool is_integer) {
  if (reduction == Reduction::first) return values.front();
  if (reduction == Reduction::min) return std::ranges::min(values);
  if (reduction == Reduction::max) return std::ranges::max(values);
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  if (reduction == Reduction::sum) return sum;
  const double mean = sum / static_cast<double>(values.size());
  return is_integer ? std::floor(mean + 0.5) : mean;
}

/// What one voxel makes of some values.
template <class T>
T reduced_in_one_voxel(const std::vector<T>& values, Reduction reduction) {
  const std::vector<Int3> voxels(values.size());
  Grid grid = grid_of(std::vector<Int3>(1));
  grid.add_layer<T>("value");
  Voxelizer().scatter_layer(grid, "value", voxels, values, reduction);
  return read_layer<T>(grid, "value").at(0);
}

/// Half of the values crowd into a few voxels, and some fall on none.
template <class Scalar>
void check_scatter(std::size_t count, Reduction reduction) {
  using Pair = std::array<Scalar, 2>;
  const std::vector<Int3> voxels = random_voxels(800, 6, 3);
  Grid grid = grid_of(voxels);
  grid.add_layer<Pair>("pair", {77, 78});
  std::mt19937 random(static_cast<std::uint32_t>(count));
  const auto below = [&](int end) { return std::uniform_int_distribution(0, end - 1)(random); };

  std::vector<Int3> targets(count);
  std::vector<Pair> values(count);
  std::map<Int3, std::array<std::vector<double>, 2>> lists;
  std::size_t missing = 0;
  for (std::size_t number = 0; number < count; ++number) {
    targets[number] = below(2) == 0 ? voxels[static_cast<std::size_t>(below(3))]
                                    : Int3{below(12) - 6, below(12) - 6, below(6)};
    missing += has(voxels, targets[number]) ? 0U : 1U;
    for (std::size_t part = 0; part < 2; ++part) {
      values[number][part] = static_cast<Scalar>(below(201) - 100);
      lists[targets[number]][part].push_back(static_cast<double>(values[number][part]));
    }
  }
  LayerModel<Pair> expected;
  for (const auto& [voxel, list] : lists) {
    for (std::size_t part = 0; part < 2; ++part) {
      expected[voxel][part] =
          static_cast<Scalar>(reduced_by_hand(list[part], reduction, std::is_integral_v<Scalar>));
    }
  }
  CHECK(Voxelizer().scatter_layer(grid, "pair", targets, values, reduction) == missing);
  require_layer<Pair>(grid, "pair", {expected}, {77, 78});
}

}  // namespace

TEST_CASE("Each reduction gives what a loop over the values does", "[layers]") {
  const Reduction reduction =
      GENERATE(Reduction::first, Reduction::mean, Reduction::min, Reduction::max, Reduction::sum);
  const std::size_t count = GENERATE(0U, 1U, 33U, 1024U, 40'000U);
  CAPTURE(reduction, count);
  check_scatter<std::int32_t>(count, reduction);
  check_scatter<std::int64_t>(count, reduction);
  check_scatter<float>(count, reduction);
  check_scatter<double>(count, reduction);
}

TEST_CASE("Reductions are right at the ends of their types", "[layers]") {
  constexpr std::uint64_t kTop = std::numeric_limits<std::uint64_t>::max();
  constexpr std::int64_t kBottom = std::numeric_limits<std::int64_t>::min();
  CHECK(reduced_in_one_voxel<std::uint64_t>({kTop, kTop, kTop - 3}, Reduction::mean) == kTop - 1);
  CHECK(reduced_in_one_voxel<std::uint64_t>({kTop, 1}, Reduction::max) == kTop);
  CHECK(reduced_in_one_voxel<std::int64_t>({kBottom, kBottom + 1}, Reduction::mean) == kBottom + 1);
  CHECK(reduced_in_one_voxel<std::int8_t>({-3, -4}, Reduction::mean) == -3);
  CHECK(reduced_in_one_voxel<std::uint8_t>({200, 100}, Reduction::sum) == 44);
  CHECK(reduced_in_one_voxel<Color>({{255, 0, 1, 255}, {255, 255, 2, 255}}, Reduction::mean) ==
        Color{255, 128, 2, 255});
  CHECK(reduced_in_one_voxel<float>({3e38F, 3e38F}, Reduction::mean) == 3e38F);
  CHECK(reduced_in_one_voxel<float>({NAN, 2, NAN, 1}, Reduction::min) == 1);
  CHECK(reduced_in_one_voxel<float>({NAN, 2, NAN, 1}, Reduction::max) == 2);
  CHECK(std::isnan(reduced_in_one_voxel<float>({NAN, NAN}, Reduction::max)));
}

TEST_CASE("Sums of floats have the same bits on each back end", "[layers]") {
  std::mt19937 random(4);
  std::vector<Double3> points(50'000);
  std::vector<double> values(points.size());
  for (std::size_t number = 0; number < points.size(); ++number) {
    points[number].x = std::exponential_distribution(0.2)(random);
    values[number] = std::lognormal_distribution(0.0, 9.0)(random);
  }
  const auto sums_on = [&](Backend on) {
    Grid grid({.backend = on});
    grid.add_layer<double>("sum");
    Voxelizer voxelizer;
    voxelizer.build_points(grid, points);
    CHECK(voxelizer.scatter_layer(grid, "sum", points, values, Reduction::sum) == 0);
    return read_layer<double>(grid, "sum");
  };
  const std::vector<double> sums = sums_on(backend());
  CHECK((sums == sums_on(Backend::cpu)));
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  CHECK(std::abs(std::accumulate(sums.begin(), sums.end(), 0.0) / total - 1) < 1e-12);
}

TEST_CASE("Values may be a member of a user's points, and faulty calls change nothing", "[layers]") {
  struct Return {
    float position[3];
    std::uint16_t intensity;
  };
  const std::vector<Return> scan{
      {{0.5, 0.5, 0.5}, 10}, {{0.1F, 0, 0}, 30}, {{5, 0, 0}, 7}, {{NAN, 0, 0}, 99}};
  const PointSpan points(scan[0].position, scan.size(), sizeof(Return));
  const ValueSpan intensities(&scan[0].intensity, scan.size(), sizeof(Return));
  Grid grid = grid_of(std::vector<Int3>{{0, 0, 0}, {5, 0, 0}});
  grid.add_layer<std::uint16_t>("intensity");
  grid.add_layer<Return>("return");
  Voxelizer voxelizer;
  CHECK(voxelizer.scatter_layer(grid, "intensity", points, intensities, Reduction::mean) == 1);

  CHECK_THROWS_WITH(voxelizer.scatter_layer(grid, "intensity", points, std::vector<std::uint16_t>(3)),
                    says("3 values for 4 points"));
  CHECK_THROWS_WITH(voxelizer.scatter_layer(grid, "intensity", points, std::vector<float>(4)),
                    says("holds uint16, not float32"));
  CHECK_THROWS_WITH(voxelizer.scatter_layer(grid, "return", points, scan, Reduction::sum), says("opaque"));
  CHECK((layer_model_of<std::uint16_t>(grid, "intensity") ==
         LayerModel<std::uint16_t>{{{0, 0, 0}, 20}, {{5, 0, 0}, 7}}));

  voxelizer.scatter_layer(grid, "return", points, scan);
  CHECK(layer_model_of<Return>(grid, "return").at({0, 0, 0}).intensity == 10);
}

}  // namespace voxhood::test
