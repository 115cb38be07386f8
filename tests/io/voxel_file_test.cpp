#include <cstring>
#include <map>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

std::string written(const Grid& grid, const std::string& name) {
  const ScratchFolder folder;
  io::write_voxels(grid, folder.path() / name);
  return folder.read(name);
}

Grid grid_in(std::string_view bytes) {
  const ScratchFolder folder;
  folder.write("file", bytes);
  return io::read_voxels(folder.path() / "file", {.backend = backend()});
}

/// Scattered voxels, or a solid with full cells inside it or at its surface.
Grid sample_grid(int number) {
  if (number == 0) return grid_of(random_voxels(3000, 11, 5));
  const io::Mesh mesh = number == 1 ? transformed(torus_mesh(20, 11, 12), slanted(0.4))
                                    : box_mesh({{-16, 0, 16}, {32, 32, 35}});
  return voxelize(mesh.view(), unit_settings(Mode::solid));
}

std::int32_t word_at(const std::string& file, std::size_t offset) {
  std::int32_t word = 0;
  std::memcpy(&word, &file.at(offset), sizeof word);
  return word;
}

/// Places a .vox file's models as MagicaVoxel does.
std::map<Int3, Color> voxels_in_vox(const std::string& file) {
  std::vector<std::size_t> models;
  std::map<Int3, Color> voxels;
  const std::size_t palette = file.rfind("RGBA") + 12;
  Int3 middle;
  REQUIRE(std::cmp_equal(20 + word_at(file, 16), file.size()));
  for (std::size_t at = 20; at < file.size(); at += 12 + static_cast<std::size_t>(word_at(file, at + 4))) {
    const std::string name = file.substr(at, 4);
    if (name == "SIZE") models.push_back(at + 12);
    if (name == "nTRN" && word_at(file, at + 36) == 1) {
      std::istringstream(file.substr(at + 50, 40)) >> middle.x >> middle.y >> middle.z;
    }
    if (name != "nSHP") continue;
    const std::size_t model = models.at(static_cast<std::size_t>(word_at(file, at + 24)));
    for (std::size_t voxel = 0; std::cmp_less(voxel, word_at(file, model + 24)); ++voxel) {
      const auto byte = [&](std::size_t part) {
        return static_cast<std::uint8_t>(file.at(model + 28 + 4 * voxel + part));
      };
      const auto within = [&](std::size_t axis) {
        const std::int32_t side = word_at(file, model + 4 * axis);
        REQUIRE((std::cmp_less(byte(axis), side) && side <= 256));
        return byte(axis) - side / 2;
      };
      voxels[{middle.x + within(0), middle.y + within(1), middle.z + within(2)}] =
          std::bit_cast<Color>(word_at(file, palette + std::size_t{4} * (byte(3) - 1U)));
    }
  }
  return voxels;
}

}  // namespace

TEST_CASE("A CSV file lists the voxels in order", "[io]") {
  const Grid grid = sample_grid(GENERATE(0, 1, 2));
  std::string expected = "x,y,z\n";
  for (const auto& [x, y, z] : voxels_of(grid)) {
    expected += std::to_string(x) + "," + std::to_string(y) + "," + std::to_string(z) + "\n";
  }
  CHECK((written(grid, "out.CSV") == expected));
}

TEST_CASE("A write that fails leaves the old file, and no other", "[io]") {
  const ScratchFolder folder;
  const Grid grid = grid_of(std::vector<Int3>{{5, 0, -2'000'000}, {-1, 7, 3}});
#ifdef _WIN32
  const std::filesystem::path link = folder.path() / "out.CSV";  // Making a link takes a privilege there.
#else
  const std::filesystem::path link = folder.path() / "link.csv";
  std::filesystem::create_symlink("out.CSV", link);
#endif
  io::write_voxels(Grid(unit_settings()), link);
  CHECK(folder.read("out.CSV") == "x,y,z\n");
  io::write_voxels(grid, link);

  Grid overflowed({.capacity = 0, .backend = backend()});
  Voxelizer().build_async(overflowed, torus_mesh(9, 3, 5).view());
  CHECK_THROWS_WITH(io::write_voxels(overflowed, folder.path() / "out.CSV"), says("overflowed"));
  CHECK_THROWS_WITH(io::write_voxels(grid, folder.path() / "out.txt"), says("use .csv"));
  CHECK_THROWS_WITH(io::write_voxels(grid, folder.path() / "absent/out.csv"), says("No such file"));
  CHECK_THROWS_WITH(io::write_voxels(grid, folder.path() / "out.binvox"), says("along a side are too many"));
  const Grid smaller = voxelize(box_mesh({{}, {60, 60, 60}}).view(), unit_settings(Mode::solid));
  const Grid solid = voxelize(box_mesh({{}, {1030, 1030, 1030}}).view(), unit_settings(Mode::solid));
  CHECK_THROWS_WITH(io::write_voxels(solid, folder.path() / "out.CSV"),
                    says("1092727000 voxels are too many"));
  CHECK_THROWS_WITH(io::write_voxels(solid, folder.path() / "out.vox"), says("too many"));
  CHECK_THROWS_WITH(io::write_voxels(solid, folder.path() / "out.npy"), says("too many"));
  CHECK_THROWS_WITH(
      io::write_voxels(smaller, folder.path() / "out.CSV", {[](double) { throw Error("enough"); }}),
      says("enough"));
  CHECK(folder.read("out.CSV") == "x,y,z\n-1,7,3\n5,0,-2000000\n");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == (is_symlink(link) ? 2 : 1));
}

TEST_CASE("A file's name may be as long as the file system allows", "[io]") {
  const Grid grid = grid_of(std::vector<Int3>{{1, 2, 3}});
  CHECK(written(grid, std::string(251, 'a') + ".csv") == "x,y,z\n1,2,3\n");
  CHECK_THROWS_WITH(written(grid, std::string(2000, 'a') + ".csv"), says("cannot write it"));
#ifndef _WIN32
  CHECK_THROWS_WITH(written(grid, std::string(2000, 'a') + ".csv"), says("too long"));
#endif
}

TEST_CASE("In binvox y runs fastest, then z, then x", "[io]") {
  using namespace std::string_literals;
  const std::string file = "#binvox 1\ndim 2 2 2\ntranslate 5 -1 0\nscale 2\ndata\n\1\2\0\4\1\1\0\1"s;
  CHECK(written(grid_of(std::vector<Int3>{{5, -1, 0}, {5, 0, 0}, {6, -1, 1}}), "a.binvox") == file);
  const Grid grid = grid_in(replaced(replaced(file, "scale 2", "# note\n\n scale 0.5 # too"), "\n", "\r\n"));
  CHECK((voxels_of(grid) == std::vector<Int3>{{0, 0, 0}, {0, 1, 0}, {1, 0, 1}}));
  CHECK(grid.space() == GridSpace{0.25, {5, -1, 0}});
  CHECK((voxels_of(grid_in("#binvox 1\ndim 1 2 3\ndata\n\0\5\1\1"s)) == std::vector<Int3>{{0, 2, 1}}));
  CHECK(voxels_of(grid_in(written(Grid(unit_settings()), "empty.binvox"))).empty());

  for (std::size_t size = 7; size < file.size(); ++size) {
    REQUIRE_THROWS_AS(grid_in(file.substr(0, size)), Error);
  }
  CHECK_THROWS_WITH(grid_in(file + "\1\1"), says("offset 58: more follows"));
  CHECK_THROWS_WITH(grid_in(replaced(file, "\4", "\7")), says("past the last cell"));
  CHECK_THROWS_WITH(grid_in(replaced(file, "2 2 2", "2 2 99999")), says("line 2: \"99999\""));
  CHECK_THROWS_WITH(mesh_in(file), says("holds voxels"));
}

TEST_CASE("A binvox file reads back as the table that a build gives", "[io]") {
  const Grid grid = sample_grid(GENERATE(0, 1, 2));
  const Grid back = grid_in(written(grid, "a.binvox"));
  const Int3 low = statistics(grid).min_voxel;
  CHECK(back.space().origin == Double3(low.x, low.y, low.z));
  CHECK(digest_of(back) ==
        cpu_digest(io::visible_faces(grid).view(), {.space = back.space(), .mode = Mode::solid}));
  CHECK(statistics(back).voxels == statistics(grid).voxels);
}

TEST_CASE("The visible faces are all those, and enclose the voxels", "[io]") {
  const Grid grid = sample_grid(GENERATE(0, 1, 2));
  const std::vector<Int3> voxels = voxels_of(grid);
  std::size_t faces = 0;
  for (const Int3& voxel : voxels) {
    for (const Int3& neighbor : face_neighbors(voxel)) faces += has(voxels, neighbor) ? 0U : 1U;
  }
  const std::string name = GENERATE("a.ply", "a.obj");
  const io::Mesh mesh = mesh_in(written(grid, name));
  CHECK(mesh.indices.size() == 6 * faces);
  const Grid back = voxelize(mesh.view(), unit_settings(Mode::solid));
  CHECK(back.status().open_edges == 0);
  CHECK((voxels_of(back) == voxels));
}

TEST_CASE("Faces and .vox files keep the colours, and .vox turns y up into z up", "[io]") {
  const std::vector<Int3> voxels{{-7, 2, 5}, {300, 2, 5}, {-7, 522, 5}, {-7, 2, -255}};
  io::Mesh dots = dots_mesh(voxels);
  for (std::uint8_t number = 0; number < 4; ++number) dots.colors.push_back({number, 7, 250, 255});
  const Grid grid = voxelize(dots.view(), unit_settings(Mode::conservative, {.colors = true}));
  const std::map<Int3, Color> expected{{{-154, -130, 0}, dots.colors[0]},
                                       {{153, -130, 0}, dots.colors[1]},
                                       {{-154, -130, 520}, dots.colors[2]},
                                       {{-154, 130, 0}, dots.colors[3]}};
  CHECK((voxels_in_vox(written(grid, "a.vox")) == expected));
  for (const char* name : {"a.ply", "a.obj"}) {
    const io::Mesh mesh = mesh_in(written(grid, name));
    REQUIRE(mesh.vertices.size() == 8 * voxels.size());
    const auto corner = std::ranges::find(mesh.vertices, Double3{301, 3, 6}) - mesh.vertices.begin();
    CHECK(mesh.colors.at(static_cast<std::size_t>(corner)) == dots.colors[1]);
  }
}

TEST_CASE("A .vox file's palette comes near to any number of colours", "[io]") {
  const std::vector<Int3> voxels = voxels_between({0, 0, 0}, {63, 63, 0});
  io::Mesh dots = dots_mesh(voxels);
  for (const auto& [x, y, z] : voxels) {
    dots.colors.push_back({static_cast<std::uint8_t>(4 * x), 0, static_cast<std::uint8_t>(4 * y), 255});
  }
  const std::map<Int3, Color> read = voxels_in_vox(
      written(voxelize(dots.view(), unit_settings(Mode::conservative, {.colors = true})), "a.vox"));
  REQUIRE(read.size() == voxels.size());
  for (const auto& [at, color] : read) {
    REQUIRE(std::max(std::abs(color.red - 4 * (at.x + 32)), std::abs(color.blue - 4 * at.z)) <= 16);
  }
}

}  // namespace voxhood::test
