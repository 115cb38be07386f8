// Stored files of the kinds that only version 2 of .vxh has. Most are made of a cube from 1.25 to 2.75, which
// is painted (10, 20, 30), moves at (1, -2, 3) and has the instance id 7.
#include "support/catch.hpp"
#include "support/files.hpp"

namespace voxhood::test {
namespace {

constexpr Color kCubeColor{10, 20, 30, 255};

Grid stored_grid(const std::string& name) {
  return io::read_voxels(VOXHOOD_FIXTURES "/version2-" + name + ".vxh", {.backend = backend()});
}

template <class T>
T stored_at(const Grid& grid, std::string_view layer, Int3 voxel) {
  return gather_layer<T>(grid, layer, std::vector{voxel}).at(0);
}

}  // namespace

TEST_CASE("A stored grid knows all instances of a shared voxel", "[io]") {
  // A second cube, with the id 9, lies one voxel further along x.
  const Grid grid = stored_grid("shared");
  const std::vector<Box> everywhere{{{-9, -9, -9}, {9, 9, 9}}};
  CHECK((voxels_of(grid) == voxels_between({1, 1, 1}, {3, 2, 2})));
  CHECK(stored_at<std::uint32_t>(grid, "instance_ids", {2, 1, 1}) == 7);
  CHECK(count_overlaps(grid, everywhere, InstanceFilter::only(7)).at(0) == 8);
  CHECK(count_overlaps(grid, everywhere, InstanceFilter::only(9)).at(0) == 8);
}

TEST_CASE("A stored field has all its channels", "[io]") {
  const DistanceField field =
      io::read_field(VOXHOOD_FIXTURES "/version2-field-channels.vxh", {.backend = backend()});
  const Int3 above{1, 2, 3};
  CHECK(field.settings().channels == FieldChannels{true, true, true, true});
  CHECK(std::abs(sample(field, std::vector<Double3>{{1.5, 2.5, 3.5}}).at(0).distance - 0.75) < 1e-3);
  CHECK(stored_at<std::uint32_t>(field.bricks(), "instance_ids", above) == 7);
  CHECK(stored_at<std::uint32_t>(field.bricks(), "triangle_ids", above) / 2 == 1);
  CHECK(stored_at<Color>(field.bricks(), "colors", above) == kCubeColor);
  CHECK(std::abs(stored_at<Float3>(field.bricks(), "velocities", above).y + 2) < 1e-5);
}

TEST_CASE("A stored coarsened grid has its coverage", "[io]") {
  const Grid grid = stored_grid("coarsened");
  CHECK(grid.space().voxel_size == 2);
  CHECK((voxels_of(grid) == voxels_between({0, 0, 0}, {1, 1, 1})));
  CHECK(stored_at<float>(grid, kCoverageLayer, {1, 0, 1}) == 0.125F);
  CHECK(stored_at<Color>(grid, "colors", {1, 0, 1}) == kCubeColor);
  CHECK(grid.has_layer(kMeanWeightsLayer));
}

TEST_CASE("A stored aging grid has its ages", "[io]") {
  // Three frames each added the next voxel along x.
  CHECK(gather_layer<std::uint32_t>(stored_grid("ages"), "ages", voxels_between({0, 0, 0}, {2, 0, 0})) ==
        std::vector<std::uint32_t>{2, 1, 0});
}

}  // namespace voxhood::test
