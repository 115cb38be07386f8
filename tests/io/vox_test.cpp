#include <map>

#include "support/catch.hpp"
#include "support/colored_voxels.hpp"
#include "support/files.hpp"

namespace voxhood::test {
namespace {

using VoxDictionary = std::map<std::string, std::string>;
using VoxVoxel = std::array<std::uint8_t, 4>;

constexpr Color kVoxWhite{255, 255, 255, 255};  ///< Index 1 of the default palette.

std::string vox_size(std::size_t size) { return little_endian(static_cast<std::uint32_t>(size)); }

std::string vox_chunk(const std::string& name, const std::string& content, const std::string& children = "") {
  return name + vox_size(content.size()) + vox_size(children.size()) + content + children;
}

std::string vox_file(const std::string& chunks, int version = 150) {
  return "VOX " + little_endian(version) + vox_chunk("MAIN", "", chunks);
}

std::string vox_dictionary(const VoxDictionary& entries) {
  std::string bytes = vox_size(entries.size());
  for (const auto& [key, value] : entries) {
    bytes.append(vox_size(key.size())).append(key).append(vox_size(value.size())).append(value);
  }
  return bytes;
}

std::string vox_model(Int3 size, const std::vector<VoxVoxel>& voxels) {
  std::string bytes = vox_size(voxels.size());
  for (const VoxVoxel& voxel : voxels) bytes += little_endian(voxel);
  return vox_chunk("SIZE", little_endian(size)) + vox_chunk("XYZI", bytes);
}

std::string vox_dot(std::uint8_t index = 1) { return vox_model({1, 1, 1}, {{0, 0, 0, index}}); }

std::string vox_transform(int id, int child, const std::vector<VoxDictionary>& frames = {{}}, int layer = -1,
                          const VoxDictionary& attributes = {}) {
  std::string bytes = little_endian(id) + vox_dictionary(attributes) + little_endian(child, -1, layer);
  bytes += vox_size(frames.size());
  for (const VoxDictionary& frame : frames) bytes += vox_dictionary(frame);
  return vox_chunk("nTRN", bytes);
}

std::vector<VoxDictionary> moved_by(const std::string& translation) {
  return {VoxDictionary{{"_t", translation}}};
}

std::string vox_group(int id, const std::vector<int>& children) {
  std::string bytes = little_endian(id, 0) + vox_size(children.size());
  for (const int child : children) bytes += little_endian(child);
  return vox_chunk("nGRP", bytes);
}

std::string vox_shape(int id, int model) { return vox_chunk("nSHP", little_endian(id, 0, 1, model, 0)); }

struct ReadVox {
  ColoredVoxels voxels;
  std::string warnings;
};

ReadVox read_vox(const std::string& file) {
  const ScratchFolder folder;
  folder.write("a.vox", file);
  ReadVox read;
  const auto collect = [&](const std::string& words) { read.warnings += words; };
  read.voxels = colored_voxels_of(
      io::read_voxels(folder.path() / "a.vox", {.backend = backend(), .on_warning = collect}));
  return read;
}

ReadVox through_vox(const Grid& grid) {
  const ScratchFolder folder;
  std::string warnings;
  io::write_voxels(grid, folder.path() / "a.vox",
                   {.on_warning = [&](const std::string& words) { warnings += words; }});
  ReadVox read = read_vox(folder.read("a.vox"));
  read.warnings += warnings;
  return read;
}

Int3 lowest_of(const ColoredVoxels& voxels) {
  Int3 low = voxels.begin()->first;
  for (const auto& [at, color] : voxels) low = {low.x, std::min(low.y, at.y), std::min(low.z, at.z)};
  return low;
}

ColoredVoxels moved_to(Int3 corner, const ColoredVoxels& voxels) {
  const Int3 low = lowest_of(voxels);
  ColoredVoxels moved;
  for (const auto& [at, color] : voxels) {
    moved[{at.x - low.x + corner.x, at.y - low.y + corner.y, at.z - low.z + corner.z}] = color;
  }
  return moved;
}

/// A transform as the format's description gives it: the rows of a matrix, and a translation.
struct VoxMatrix {
  std::array<std::array<int, 4>, 3> rows{};
  VoxDictionary frame;

  explicit VoxMatrix(std::mt19937& random) {
    std::array<std::size_t, 3> columns{0, 1, 2};
    std::ranges::shuffle(columns, random);
    std::size_t code = columns[0] | columns[1] << 2;
    for (std::size_t row = 0; row < 3; ++row) {
      const bool is_negative = random() % 2 == 0;
      rows[row][columns[row]] = is_negative ? -1 : 1;
      code |= is_negative ? 16U << row : 0;
      rows[row][3] = static_cast<int>(random() % 9) - 4;
      frame["_t"] += std::to_string(rows[row][3]) + " ";
    }
    frame["_r"] = std::to_string(code);
  }

  [[nodiscard]] Double3 operator()(Double3 point) const {
    const auto times = [&](const auto& row) {
      return row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
    };
    return {times(rows[0]), times(rows[1]), times(rows[2])};
  }
};

}  // namespace

TEST_CASE("A lone .vox model stands on the ground, with z turned into y", "[io]") {
  const std::string model =
      vox_model({3, 4, 5}, {{0, 0, 0, 1}, {2, 0, 0, 2}, {0, 3, 0, 216}, {0, 0, 4, 255}, {1, 1, 1, 0}});
  const ColoredVoxels expected{{{-1, 0, 1}, kVoxWhite},
                               {{1, 0, 1}, {255, 255, 204, 255}},
                               {{-1, 0, -2}, {238, 0, 0, 255}},
                               {{-1, 4, 1}, {17, 17, 17, 255}}};
  const std::string file = vox_file(model);
  const std::string unknown = vox_chunk("rOBJ", "odd", vox_dot());
  const std::string among_unknown = vox_file(unknown + model + unknown, 200);
  const std::string unclaimed = vox_file("") + model;
  const std::string padded = file + std::string(29, '\0');
  for (const std::string& variant : {file, among_unknown, unclaimed, padded}) {
    const ReadVox read = read_vox(variant);
    CHECK((read.voxels == expected));
    CHECK(read.warnings.empty());
  }
  std::string palette(1024, '\0');
  palette.replace(4, 3, "\1\2\3");
  CHECK(read_vox(vox_file(vox_dot(2) + vox_chunk("RGBA", palette))).voxels.at({0, 0, -1}) ==
        Color{1, 2, 3, 255});
  const ReadVox stray = read_vox(vox_file(vox_model({1, 1, 1}, {{0, 0, 0, 1}, {0, 1, 0, 1}})));
  CHECK(stray.voxels.size() == 1);
  CHECK_THAT(stray.warnings, says("a.vox: voxels that lie outside their model's size are left out: 1"));
}

TEST_CASE("A .vox scene graph moves, turns and mirrors its instances", "[io][property]") {
  std::mt19937 random(20);
  for (std::size_t round = 0; round < cases(60); ++round) {
    const auto draw = [&](int count) {
      return static_cast<std::uint8_t>(random() % static_cast<unsigned>(count));
    };
    const Int3 size{1 + draw(4), 1 + draw(4), 1 + draw(4)};
    std::vector<VoxVoxel> voxels(5);
    for (VoxVoxel& voxel : voxels) voxel = {draw(size.x), draw(size.y), draw(size.z), 1};
    const VoxMatrix outer(random);
    const std::array inner{VoxMatrix(random), VoxMatrix(random)};
    const Int3 pivot{size.x / 2, size.y / 2, size.z / 2};
    ColoredVoxels expected;
    for (const VoxMatrix& instance : inner) {
      for (const auto& [x, y, z, index] : voxels) {
        const Double3 center = outer(instance({x + 0.5 - pivot.x, y + 0.5 - pivot.y, z + 0.5 - pivot.z}));
        expected[GridSpace{}.voxel_at({center.x, center.z, -center.y})] = kVoxWhite;
      }
    }
    const std::string graph = vox_shape(9, 1) + vox_transform(0, 1, {outer.frame}) + vox_group(1, {2, 3}) +
                              vox_transform(2, 9, {inner[0].frame}) + vox_transform(3, 9, {inner[1].frame});
    REQUIRE((read_vox(vox_file(vox_dot() + vox_model(size, voxels) + graph)).voxels == expected));
  }
}

TEST_CASE("Hidden nodes and layers of a .vox file, and its later frames, are left out", "[io]") {
  const auto layer = [](int id, const char* hidden) {
    return vox_chunk("LAYR", little_endian(id) + vox_dictionary({{"_hidden", hidden}}) + little_endian(-1));
  };
  const std::string start = vox_dot(2) + vox_dot(1) + vox_transform(0, 1);
  const std::string hiding = vox_group(1, {2, 3, 4}) + vox_transform(2, 9, moved_by("7 0 0"), 0) +
                             vox_transform(3, 9, moved_by("8 0 0"), 5) +
                             vox_transform(4, 9, moved_by("9 0 0"), 0, {{"_hidden", "1"}}) + vox_shape(9, 1);
  const ColoredVoxels expected{{{7, 0, -1}, kVoxWhite}};
  CHECK((read_vox(vox_file(start + hiding + layer(0, "0") + layer(5, "1"))).voxels == expected));
  CHECK(read_vox(vox_file(start + hiding + layer(0, "1") + layer(5, "1"))).voxels.empty());

  const std::string frames =
      vox_transform(1, 2, {{{"_f", "4"}, {"_t", "1 1 1"}}, {{"_f", "0"}, {"_t", "7 0 0"}}}) +
      vox_chunk("nSHP", little_endian(2, 0, 2, 0) + vox_dictionary({{"_f", "3"}}) + little_endian(1, 0));
  const ReadVox animated = read_vox(vox_file(start + frames, 200));
  CHECK((animated.voxels == expected));
  CHECK_THAT(animated.warnings, says("only its first frame"));
  const ReadVox packed = read_vox(vox_file(vox_chunk("PACK", little_endian(2)) + vox_dot(1) + vox_dot(2)));
  CHECK((packed.voxels == ColoredVoxels{{{0, 0, -1}, kVoxWhite}}));
  CHECK_THAT(packed.warnings, says("only its first frame"));
}

TEST_CASE("A faulty .vox file is refused with the place and the cause", "[io]") {
  const auto read_graph = [](const std::string& graph) { return read_vox(vox_file(vox_dot() + graph)); };
  const std::string file = vox_file(vox_dot() + vox_transform(0, 1, moved_by("1 2 3")) + vox_shape(1, 0));
  for (std::size_t size = 8; size < file.size(); ++size) {
    REQUIRE_THROWS_WITH(read_vox(file.substr(0, size)), says("truncated"));
  }
  CHECK_THROWS_WITH(read_vox(vox_file(vox_dot(), 201)), says("offset 4: it is of version 201"));
  CHECK_THROWS_WITH(read_vox(vox_file("")), says("no model"));
  CHECK_THROWS_WITH(read_vox(replaced(file, "SIZE", "size")), says("no chunk \"SIZE\""));
  CHECK_THROWS_WITH(read_vox(replaced(file, "1 2 3", "1 2.3")), says("\"1 2.3\" is not three integers"));
  CHECK_THROWS_WITH(read_graph(vox_chunk("XYZI", little_endian(-1))), says("\"XYZI\", it is truncated"));
  CHECK_THROWS_WITH(read_graph(vox_transform(0, 1, {VoxDictionary{{"_r", "5"}}})),
                    says("5 is not a rotation"));
  CHECK_THROWS_WITH(read_graph(vox_transform(0, 7)), says("there is no node 7"));
  CHECK_THROWS_WITH(read_graph(vox_shape(0, -1)), says("there is no model -1"));
  CHECK_THROWS_WITH(read_graph(vox_shape(0, 0) + vox_shape(0, 0)), says("node 0 comes twice"));
  CHECK_THROWS_WITH(read_graph(vox_transform(0, 1) + vox_group(1, {0})), says("node 0 is its own ancestor"));
  CHECK_THROWS_WITH(read_graph(vox_transform(0, 1, moved_by("2097152 0 0")) + vox_shape(1, 0)),
                    says("beyond the limit"));
}

TEST_CASE("A .vox scene graph may be deep, but may not multiply without end", "[io]") {
  std::string chain;
  for (int id = 0; id < 20'000; ++id) chain += vox_transform(id, id + 1, moved_by("1 0 0"));
  CHECK(read_vox(vox_file(vox_dot() + chain + vox_shape(20'000, 0))).voxels.contains({20'000, 0, -1}));

  const auto doubled = [](int times) {
    std::string graph = vox_shape(times, 0);
    for (int id = 0; id < times; ++id) graph += vox_group(id, {id + 1, id + 1});
    return graph;
  };
  CHECK_THROWS_WITH(read_vox(vox_file(vox_dot() + doubled(90))), says("repeated uses of nodes are too many"));
  const std::string large = vox_model({1, 1, 1}, std::vector<VoxVoxel>(20'000, {0, 0, 0, 1}));
  CHECK_THROWS_WITH(read_vox(vox_file(large + doubled(14))), says("327680000 voxels are too many"));
}

TEST_CASE("A .vox file reads back with its shape and 255 colours", "[io]") {
  std::vector<Int3> voxels = random_voxels(2000, 300, 3);
  std::ranges::copy(voxels_between({-9, -9, -9}, {3, 3, 3}), std::back_inserter(voxels));
  ColoredVoxels colored;
  for (const Int3& voxel : voxels) {
    const auto shade = static_cast<std::uint8_t>(colored.size() % 255);
    colored[voxel] = {shade, 7, static_cast<std::uint8_t>(shade * shade), 255};
  }
  const ReadVox back = through_vox(colored_grid_of(colored));
  CHECK((moved_to({}, back.voxels) == moved_to({}, colored)));
  CHECK(back.warnings.empty());
  CHECK(through_vox(Grid(unit_settings())).voxels.empty());
}

TEST_CASE("A .vox file stays in MagicaVoxel's world, or warns", "[io]") {
  const std::int32_t side = GENERATE(1000, 1001, 1999, 2000, 2001);
  const std::int32_t axis = GENERATE(0, 1, 2);
  const Int3 last{axis == 0 ? side - 1 : 0, axis == 1 ? side - 1 : 0, axis == 2 ? side - 1 : 0};
  const ReadVox back = through_vox(grid_of(std::vector<Int3>{{}, last}));
  REQUIRE(back.voxels.size() == 2);
  const auto is_in_world = [](const auto& entry) {
    const auto [x, y, z] = entry.first;
    return std::min({x, y, z}) >= -1000 && std::max({x, y, z}) <= 999;
  };
  CHECK(std::ranges::all_of(back.voxels, is_in_world) == (side <= 2000));
  CHECK(back.warnings.empty() == (side <= 2000));
  if (side > 2000) CHECK_THAT(back.warnings, says("a.vox: the voxels span 2001"));
  if (last.y < 1000) CHECK(lowest_of(back.voxels).y == 0);
}

TEST_CASE("A palette keeps a small patch of a rare colour", "[io]") {
  std::mt19937 random(4);
  ColoredVoxels colored;
  for (const Int3& voxel : voxels_between({0, 0, 0}, {99, 99, 0})) {
    const auto near = [&](unsigned middle) { return static_cast<std::uint8_t>(middle + random() % 40); };
    colored[voxel] = {near(120), near(80), near(30), 255};
  }
  colored[{5, 5, 0}] = {0, 60, 255, 255};
  const ColoredVoxels back = moved_to({}, through_vox(colored_grid_of(colored)).voxels);
  for (const auto& [at, color] : colored) {
    const Color got = back.at(at);
    REQUIRE(std::hypot(got.red - color.red, got.green - color.green, got.blue - color.blue) < 10);
  }
}

TEST_CASE("The interior of each solid takes its own surface's colour", "[io]") {
  constexpr Color kRed{255, 0, 0, 255};
  // A surface's colour counts even if it is wholly transparent.
  constexpr Color kClearBlue{0, 0, 255, 0};
  const double shift = GENERATE(0, 2.5);
  io::Mesh mesh = joined(box_mesh({{shift, 0, 0}, {36, 34, 33}}), box_mesh({{38, shift, 0}, {52, 20, 20}}));
  for (const Double3& at : mesh.vertices) mesh.colors.push_back(at.x < 37 ? kRed : kClearBlue);
  Grid grid = voxelize(mesh.view(), unit_settings(Mode::solid, {.colors = true}));
  Editor().carve(grid, Sphere{{20, 34, 16}, 14});
  const ColoredVoxels back = moved_to(statistics(grid).min_voxel, through_vox(grid).voxels);
  CHECK(back.size() == statistics(grid).voxels);
  CHECK(std::ranges::all_of(back, [&](const auto& entry) {
    return entry.second == (entry.first.x < 37 ? kRed : Color{0, 0, 255, 255});
  }));
  const io::Mesh faces = io::visible_faces(grid);
  CHECK(std::ranges::equal(faces.vertices, faces.colors, [&](const Double3& at, Color color) {
    return color == (at.x < 37 ? kRed : kClearBlue);
  }));
}

TEST_CASE("An interior voxel's colour comes from near it", "[io]") {
  // The colour tells where on the bar it comes from.
  io::Mesh bar = box_mesh({{0.5, 0.5, 0.5}, {199.5, 19.5, 19.5}});
  for (const Double3& at : bar.vertices) bar.colors.push_back({static_cast<std::uint8_t>(at.x), 9, 9, 255});
  const ColoredVoxels back =
      moved_to({}, through_vox(voxelize(bar.view(), unit_settings(Mode::filled, {.colors = true}))).voxels);
  CHECK(back.size() == 80'000);
  CHECK(std::ranges::all_of(
      back, [](const auto& entry) { return std::abs(entry.second.red - entry.first.x) <= 12; }));
}

TEST_CASE("A colour spreads through its own piece and no other", "[io][property]") {
  std::mt19937 random(8);
  for (std::size_t round = 0; round < cases(6); ++round) {
    // At this density pieces wind through many bricks, and share them with others.
    ColoredVoxels colored;
    for (const Int3& voxel : random_voxels(1600, 8, static_cast<std::uint32_t>(random()))) {
      colored[voxel] = {};
    }
    ColoredVoxels expected;
    std::uint8_t pieces = 0;
    for (auto& [first, own] : colored) {
      if (expected.contains(first)) continue;
      if (++pieces % 4 != 0) own = {static_cast<std::uint8_t>(pieces / 2), 1, 1, 255};
      const Color shown = own == Color{} ? Color{200, 200, 200, 255} : own;
      for (std::vector waiting{first}; !waiting.empty();) {
        const Int3 voxel = waiting.back();
        waiting.pop_back();
        if (!colored.contains(voxel) || !expected.emplace(voxel, shown).second) continue;
        std::ranges::copy(face_neighbors(voxel), std::back_inserter(waiting));
      }
    }
    REQUIRE((moved_to({}, through_vox(colored_grid_of(colored)).voxels) == moved_to({}, expected)));
  }
}

}  // namespace voxhood::test
