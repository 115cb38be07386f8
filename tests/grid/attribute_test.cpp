#include <cmath>
#include <map>
#include <numeric>

#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/lattice.hpp"

namespace voxhood::test {

TEST_CASE("The index numbers a surface's voxels densely, and leads back to them", "[attributes]") {
  const io::Mesh ring = torus_mesh(40, 15, 30);
  const Grid grid =
      voxelize(ring.view(), unit_settings(GENERATE(Mode::conservative, Mode::thin), {.voxels = true}));
  const Attributes attributes = read_attributes(grid);
  CHECK((sorted(attributes.voxels) == voxels_of(grid)));
  CHECK(attributes.normals.empty());
  std::vector<std::uint32_t> numbers(attributes.index_count);
  std::iota(numbers.begin(), numbers.end(), 0U);
  CHECK((index_voxels(grid, attributes.voxels) == numbers));
  CHECK(index_voxels(grid, std::vector<Int3>{{0, 0, 0}, {1 << 30, 0, 0}}) == std::vector{kNoIndex, kNoIndex});

  const Grid host = grid.copy_to(default_memory(Backend::cpu));
  const GridView view = host.view();
  CHECK(view.index_count() == view.voxel_count());
  CHECK(view.index_of_point(grid.space().center_of(attributes.voxels[77])) == 77);
  CHECK(view.attributes().voxels[77] == attributes.voxels[77]);
  CHECK(view.attributes().colors == nullptr);
}

TEST_CASE("A voxel takes the first triangle that meets it", "[attributes]") {
  Dice dice(4);
  const std::vector<LatticeTriangle> faces = tetrahedra(dice, 6, {}, 20, kUnits / 2);
  std::map<Int3, std::uint32_t> first;
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    for (const Int3& voxel : octree_voxels(std::span(faces).subspan(face, 1))) first.emplace(voxel, face);
  }
  const Grid grid = voxelize(mesh_of(faces).view(),
                             unit_settings(GENERATE(Mode::conservative, Mode::filled), kAllChannels));
  const Attributes attributes = read_attributes(grid);
  std::map<Int3, std::uint32_t> found;
  for (std::uint32_t index = 0; index < attributes.index_count; ++index) {
    if (attributes.triangle_ids[index] == kNoId) continue;
    found.emplace(attributes.voxels[index], attributes.triangle_ids[index]);
    REQUIRE(attributes.instance_ids[index] == 0);
    REQUIRE(attributes.colors[index] == Color{255, 255, 255, 255});
  }
  CHECK((found == first));
}

// A GPU logs the fragments of its first pass, but from some copies on, more and more of its blocks have too
// many.
TEST_CASE("The first of many copies of a mesh gives the attributes", "[attributes]") {
  const io::Mesh ring = torus_mesh(100, 40, 24);
  const GridSettings settings = unit_settings(Mode::conservative, {.triangle_ids = true, .normals = true});
  const Attributes of_one = read_attributes(voxelize(ring.view(), settings));
  io::Mesh copies = ring;
  for (int count = 2; count <= 5; ++count) {
    copies.indices.insert(copies.indices.end(), ring.indices.begin(), ring.indices.end());
    CHECK((read_attributes(voxelize(copies.view(), settings)) == of_one));
  }
}

TEST_CASE("Normals point outwards, also under a mirror and for triangles below a voxel's size",
          "[attributes]") {
  Transform transform;
  transform.rows[0][0] = GENERATE(1.0, -1.0);
  const Grid grid = voxelize(torus_mesh(14, 8, 220).view(),
                             unit_settings(Mode::conservative, {.voxels = true, .normals = true}), transform);
  const Attributes attributes = read_attributes(grid);
  double worst = 1;
  for (std::uint32_t index = 0; index < attributes.index_count; ++index) {
    const Double3 at = grid.space().center_of(attributes.voxels[index]);
    const double share = 1 - 14 / std::hypot(at.x, at.y);
    const Float3 normal = attributes.normals[index];
    const double agreement = (normal.x * at.x * share + normal.y * at.y * share + normal.z * at.z) /
                             std::hypot(at.x * share, at.y * share, at.z);
    REQUIRE(agreement < 1 + 1e-6);
    worst = std::min(worst, agreement);
  }
  CHECK(worst > 0.98);
}

TEST_CASE("Colours are interpolated at the voxel's centre", "[attributes]") {
  struct Vertex {
    float position[3];
    std::uint8_t color[4];
  };
  const std::vector<Vertex> vertices{
      {{0, 0, 2}, {0, 0, 9, 255}}, {{100, 0, 2}, {200, 0, 9, 255}}, {{0, 100, 2}, {0, 200, 9, 255}}};
  const std::vector<std::uint16_t> indices{0, 1, 2};
  Transform transform;
  transform.rows[2][2] = GENERATE(1.0, -1.0);
  const Grid grid =
      voxelize({{vertices[0].position, 3, sizeof(Vertex)}, indices, {vertices[0].color, 3, sizeof(Vertex)}},
               unit_settings(Mode::conservative, {.voxels = true, .colors = true}), transform);
  const Attributes attributes = read_attributes(grid);
  REQUIRE(attributes.index_count == 101 * 102 / 2);
  for (std::uint32_t index = 0; index < attributes.index_count; ++index) {
    const Int3 voxel = attributes.voxels[index];
    const Color color = attributes.colors[index];
    if (voxel.x + voxel.y < 100) {
      REQUIRE(color == Color{static_cast<std::uint8_t>(2 * voxel.x + 1),
                             static_cast<std::uint8_t>(2 * voxel.y + 1), 9, 255});
    } else {
      REQUIRE(std::abs(color.red + color.green - 200) <= 1);
    }
  }
}

TEST_CASE("Every outermost voxel of a solid has attributes, on caps too", "[attributes]") {
  const Mode mode = GENERATE(Mode::solid, Mode::filled);
  const Transform transform = slanted(GENERATE(0.0, 0.6));
  io::Mesh box = box_mesh({{-16, 0, 0}, {32, 48, 48}});
  box.indices.resize(GENERATE(36U, 30U));
  const Grid grid = voxelize(box.view(), unit_settings(mode, kAllChannels), transform);
  const std::vector<Int3> voxels = voxels_of(grid);
  CHECK((voxels == voxels_of(voxelize(box.view(), unit_settings(mode), transform))));

  std::vector<Int3> outermost;
  std::ranges::copy_if(voxels, std::back_inserter(outermost), [&](Int3 voxel) {
    return !std::ranges::all_of(face_neighbors(voxel), [&](Int3 next) { return has(voxels, next); });
  });
  const Attributes attributes = read_attributes(grid);
  const Double3 middle = transformed({{{8, 24, 24}}, {}}, transform).vertices[0];
  const auto faces_out = [&](std::uint32_t index) {
    if (index == kNoIndex || attributes.triangle_ids[index] >= box.indices.size() / 3) return false;
    const Double3 at = grid.space().center_of(attributes.voxels[index]);
    const Float3 normal = attributes.normals[index];
    return (at.x - middle.x) * normal.x + (at.y - middle.y) * normal.y + (at.z - middle.z) * normal.z > 22;
  };
  CHECK(std::ranges::all_of(index_voxels(grid, outermost), faces_out));
  CHECK(index_points(grid, std::vector{middle}).front() == kNoIndex);
  CHECK(attributes.index_count < voxels.size() * 2 / 3);

  GridSettings on_cpu = unit_settings(mode, kAllChannels);
  on_cpu.backend = Backend::cpu;
  on_cpu.capacity = 50'000;
  CHECK((attributes == read_attributes(voxelize(box.view(), on_cpu, transform))));
}

TEST_CASE("Growing and copying a grid keep its attributes", "[attributes]") {
  Grid grid = voxelize(torus_mesh(20, 8, 12).view(), unit_settings(Mode::filled, kAllChannels));
  const Attributes before = read_attributes(grid);
  const std::uint64_t digest = digest_of(grid);
  grid.reserve(grid.capacity() * 3);
  CHECK((read_attributes(grid) == before));
  CHECK(digest_of(grid) == digest);
  CHECK((read_attributes(grid.copy_to(default_memory(Backend::cpu))) == before));
}

TEST_CASE("What is not asked for takes no memory, and asking for it later is an error", "[attributes]") {
  const io::Mesh ring = torus_mesh(20, 8, 12);
  const auto reserved = [&](Channels channels) {
    return statistics(Grid(unit_settings(Mode::conservative, channels))).reserved_bytes;
  };
  CHECK(reserved({}) < reserved({.index = true}));
  CHECK(reserved({.normals = true}) - reserved({.index = true}) == std::size_t{1024} * 16 * sizeof(Float3));

  const Grid plain = voxelize(ring.view(), unit_settings());
  const Grid host_plain = plain.copy_to(default_memory(Backend::cpu));
  CHECK(host_plain.view().index_of_voxel(voxels_of(plain).front()) == kNoIndex);
  CHECK_THROWS_WITH(read_attributes(plain), says("keeps no index"));
  CHECK_THROWS_WITH(index_points(plain, ring.vertices), says("keeps no index"));
  CHECK_THROWS_WITH(voxelize({ring.vertices, ring.indices, std::vector<Color>(5)}, unit_settings()),
                    says("5 colours for 144 vertices"));
}

}  // namespace voxhood::test
