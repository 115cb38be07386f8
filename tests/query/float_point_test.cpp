// Float points reach their voxels without doubles, and must still give the answers of doubles.
#include <random>
#include <set>

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

GridSpace any_space(std::mt19937& random) {
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const std::array sizes{1.0, 0.1, 1.0 / 3, std::exp2(between(-70, 70)), between(1e-3, 1)};
  const double size = sizes[random() % sizes.size()];
  const double extent = random() % 4 == 0 ? 0 : std::exp2(between(0, 25));
  const auto coordinate = [&] {
    const double voxels = between(-extent, extent);
    return size * (random() % 2 == 0 ? std::round(voxels) : voxels);
  };
  return {size, {coordinate(), coordinate(), coordinate()}};
}

/// Mostly within a few floats of a voxel's boundary, and now and then at the range's end or past it.
Float3 point_beside_boundary(const GridSpace& space, std::mt19937& random) {
  const auto coordinate = [&](double origin) {
    const std::array<std::int32_t, 4> extents{3, 300, kCoordinateLimit + 2, 5 * kCoordinateLimit};
    const std::int32_t extent = extents[random() % 8 % 5 % 4];
    const std::int32_t any = std::uniform_int_distribution(-extent, extent)(random);
    const double within = random() % 3 == 0 ? 0 : std::exp2(-static_cast<double>(random() % 2600) / 100);
    const std::int32_t voxel = random() % 16 == 0 ? extent - 2 : any;
    const auto rounded =
        static_cast<float>(origin + space.voxel_size * (voxel + (random() % 2 == 0 ? within : -within)));
    return random() % 2 == 0 ? rounded : std::nextafter(rounded, random() % 2 == 0 ? HUGE_VALF : -HUGE_VALF);
  };
  return {coordinate(space.origin.x), coordinate(space.origin.y), coordinate(space.origin.z)};
}

}  // namespace

TEST_CASE("A float point is placed within the tolerance, and its voxel is that of doubles", "[query]") {
  std::mt19937 random(1);
  std::size_t placed_count = 0;
  std::size_t wrong = 0;
  long double worst = 0;
  const std::size_t spaces = cases(300);
  for (std::size_t round = 0; round < spaces; ++round) {
    const GridSpace exact = any_space(random);
    const detail::FloatSpace space(exact);
    for (int number = 0; number < 300; ++number) {
      const auto point = detail::Floats::of(point_beside_boundary(exact, random));
      wrong += space.voxel_in_floats(point) != exact.voxel_at(point) ? 1U : 0U;
      detail::AnchoredPoint placed{};
      if (!space.place(point, placed)) continue;
      ++placed_count;
      for (int axis = 0; axis < 3; ++axis) {
        const long double voxels =
            (static_cast<long double>(point[axis]) - detail::Doubles::of(exact.origin)[axis]) /
            exact.voxel_size;
        worst = std::max(worst, std::abs(voxels - placed.voxel[axis] - placed.offset[axis]));
        wrong += placed.offset[axis] < 0 || placed.offset[axis] > 1 ? 1U : 0U;
      }
    }
  }
  CHECK(wrong == 0);
  CHECK(worst <= detail::FloatSpace::kTolerance);
  CHECK(placed_count > 100 * spaces);

  for (const float faulty : {NAN, HUGE_VALF, -HUGE_VALF, FLT_MAX}) {
    CHECK(detail::FloatSpace(GridSpace{0.1}).voxel_in_floats({0.25F, faulty, -0.25F}) ==
          Int3{2, kCoordinateLimit, -3});
  }
}

TEST_CASE("Batches of float points beside boundaries build and find the voxels of doubles", "[query]") {
  std::mt19937 random(2);
  for (int round = 0; round < 20; ++round) {
    const GridSpace space = any_space(random);
    std::vector<Float3> points(400);
    std::ranges::generate(points, [&] { return point_beside_boundary(space, random); });
    std::vector<Float3> stored;
    std::set<Int3> voxels;
    for (const Float3& point : std::span(points).first(200)) {
      const Int3 voxel = space.voxel_at(point);
      if (std::max({voxel.x, voxel.y, voxel.z}) == kCoordinateLimit) continue;
      stored.push_back(point);
      voxels.insert(voxel);
    }
    Grid grid({.space = space, .backend = backend()});
    Voxelizer().build_points(grid, stored);
    REQUIRE(std::ranges::equal(voxels_of(grid), voxels));
    const std::vector<Double3> doubles(points.begin(), points.end());
    const std::vector<std::uint8_t> answers = contains_points(grid, points);
    REQUIRE((answers == contains_points(grid, doubles)));
    REQUIRE(std::ranges::count(answers, 1) >= std::ssize(voxels));
  }
}

}  // namespace voxhood::test
