#include <charconv>
#include <cmath>
#include <numbers>
#include <random>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace voxhood::test {
namespace {

io::Mesh read_text(std::string_view text) { return mesh_in(text, "mesh.obj"); }

/// Of a mesh in a plane of constant z. Overlapping or stray triangles make it too large.
double covered_area(const io::Mesh& mesh) {
  double area = 0;
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const Double3& a = mesh.vertices[mesh.indices[first]];
    const Double3& b = mesh.vertices[mesh.indices[first + 1]];
    const Double3& c = mesh.vertices[mesh.indices[first + 2]];
    area += std::abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
  }
  return area;
}

io::Mesh read_polygon(const std::vector<std::pair<int, int>>& corners) {
  std::string vertices;
  std::string face = "f";
  for (std::size_t index = 0; index < corners.size(); ++index) {
    vertices +=
        "v " + std::to_string(corners[index].first) + " " + std::to_string(corners[index].second) + " 5\n";
    face += " " + std::to_string(index + 1);
  }
  return read_text(vertices + face);
}

}  // namespace

TEST_CASE("Ways of writing one OBJ triangle read alike", "[io]") {
  const std::string text = GENERATE(
      "v 0 0 0\nv 1.5 0 0\nv 0 -2 0\nf 1 2 3\n", "\xef\xbb\xbfv 0 0 0\r\nv 1.5 0 0\r\nv 0 -2 0\r\nf 1 2 3",
      "v 0 0 0\rv 1.5 0 0\rv 0 -2 0\rf -3 -2 -1\r",
      "# note\n  v\t0 0 0 # here\nv +15e-1 .0 0. 1\nv 0 -2 0 1 0.5 0\nf 1/1/1 2//1 3/2 #\n",
      "v 0 0 1e-400\nv 1,5 0 0\nv 0 -0,2D+01 0\nf 1 2 3\n\x1a",
      "v 0 0 \\\n0\nv 1.5 0 0\nv 0 -2 0\nf 1 \\\r\n 2\\\n3\n",
      "g first \\\nfurther\ng dir\\\nv 0 0 0\nv 1.5 0 0\nv 0 -2 0\nf 1 2 3\n",
      "mtllib absent.mtl\no a\nf 1 2 3\nvn 0 0 1\nv 0 0 0\nv 1.5 0 0\nv 0 -2 0\nl 1 2\n");
  const io::Mesh mesh = read_text(text);
  CHECK((mesh.vertices == std::vector<Double3>{{0, 0, 0}, {1.5, 0, 0}, {0, -2, 0}}));
  CHECK(mesh.indices == std::vector<std::uint32_t>{0, 1, 2});
}

TEST_CASE("Survey coordinates keep their precision, and unused vertices are not in the bounds", "[io]") {
  const Box box = read_text("v 0 0 0\nv 500000.12 4649776.22 1\nv 500000.13 4649776.23 1\nf 2 3 3").bounds();
  CHECK(std::abs(box.min.y - 4649776.22) < 1e-8);
  CHECK(std::abs(box.max.x - 500000.13) < 1e-8);
}

TEST_CASE("OBJ coordinates are correctly rounded", "[io][property]") {
  std::mt19937_64 random(static_cast<std::uint64_t>(GENERATE(1, 2)));
  std::string text;
  std::vector<Double3> points;
  for (int step = 0; step < 500; ++step) {
    const double any = std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random), step % 80 - 40);
    points.emplace_back(step / 16.0, any, step / 10.0);
    text += "v";
    for (const double number : {points.back().x, points.back().y, points.back().z}) {
      std::array<char, 32> digits{};
      text.append(" ").append(digits.data(),
                              std::to_chars(digits.data(), std::to_address(digits.end()), number).ptr);
    }
    text += "\n";
  }
  CHECK((read_text(text + "f 1 2 3").vertices == points));
}

TEST_CASE("UTF-16 may hold any letter, and a broken one in a comment", "[io]") {
  const auto read_wide = [](std::u16string_view text) {
    return read_text({reinterpret_cast<const char*>(text.data()), 2 * text.size()});
  };
  const std::u16string comment = u"\ufeff# " + std::u16string(20'000, u'\u6728') + u"\U0001F332";
  CHECK(read_wide(comment + char16_t{0xd800} + u"\nv 1 2 3 #" + char16_t{0xd800}).vertices.size() == 1);
  CHECK_THROWS_WITH(read_wide(comment + u"\nv 1 2" + char16_t{0xdc00} + u"5 3"), says("line 2"));
}

TEST_CASE("A faulty OBJ file is refused with its name, the line and the cause", "[io]") {
  const auto [last_line, cause] = GENERATE(table<std::string, std::string>({
      {"v 1 2", "3 coordinates"},
      {"v nan 0 0", "\"nan\""},
      {"v 1.#QNAN 0 0", "\"1.#QNAN\""},
      {"v 0 0 -1.#IND", "\"-1.#IND\""},
      {"v 1e999 0 0", "\"1e999\""},
      {"v 1,500 0.5 0", "points and commas"},
      {"v 1, 2, 3", "\"1,\""},
      {"v 1,#QNAN 0 0", "\"1,#QNAN\""},
      {"surf 0 1 0 1 1 2 3", "free-form"},
      {"v 1 2 3 v 4 5 6", "\"v\""},
      {"v 0 0 0 nan", "\"nan\""},
      {"1 0 0", "not an OBJ statement"},
      {"v 0 0 01 0 0", "5 numbers"},
      {"V 0 0 0", "not an OBJ statement"},
      {"v-1 0 0", "not an OBJ statement"},
      {"\xc2\xa0v 0 0 0", "not an OBJ statement"},
      {"f 1/1 2/2 3/3f 1/1 2/2 3/3", "\"3/3f\""},
      {"f 1/1/1/1 2 3", "\"1/1/1/1\""},
      {"f 1 2", "3 corners"},
      {"f 0 1 2", "count from 1"},
      {"f 1 2 x", "\"x\""},
      {"f 1 2 4294967299", "\"4294967299\""},
      {"f 1 2 99", "no vertex 99"},
      {"f 1 2 -4", "no vertex -4"},
  }));
  CHECK_THROWS_WITH(read_text("v 0 0 0\nv 1 0 \\\n0\nv 0 1 0\n" + last_line + "\nf 1 2 3"),
                    says("mesh.obj: line 5: ") && says(cause));
}

TEST_CASE("A file that is no OBJ mesh is refused", "[io]") {
  using namespace std::string_view_literals;
  CHECK_THROWS_WITH(read_text("v 0 0 0\nf 1 1 1\n" + std::string(4096, '\0')),
                    says("line 3") && says("damaged"));
  CHECK_THROWS_WITH(read_text(""), says("empty"));
  CHECK_THROWS_WITH(read_text("v 0 0 0\nv 1 0 0\nl 1 2\n"), says("only lines"));
  CHECK_THROWS_WITH(read_text(std::string(2000, '\n') + std::string("v 0\0 0 0"sv)),
                    says("line 2001") && says("zero byte"));
  CHECK_THROWS_WITH(read_text("\x89PNG\r\n\x1a\n\0\0\0\rIHDR"sv), says("no known format"));
  CHECK_THROWS_WITH(read_text("\x1f\x8b\x08\0\0\0\0\0\0\x03K"sv), says("compressed"));
  const ScratchFolder folder;
  CHECK_THROWS_WITH(io::read_mesh(folder.path() / "absent.obj"), says("absent.obj") && says("No such file"));
  CHECK_THROWS_WITH(io::read_mesh(folder.path()), says("directory"));
}

TEST_CASE("Concave faces are covered exactly, from any corner and either way round", "[io]") {
  using Corners = std::vector<std::pair<int, int>>;
  auto [corners, area] = GENERATE(table<Corners, double>({
      {{{0, 0}, {4, 2}, {0, 4}, {1, 2}}, 6},
      {{{0, 0}, {2, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {0, 4}, {0, 2}}, 12},
      {{{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0}, {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}}, 32},
  }));
  for (std::size_t round = 0; round < 2 * corners.size(); ++round) {
    std::ranges::rotate(corners, corners.begin() + 1);
    if (round == corners.size()) std::ranges::reverse(corners);
    CHECK(covered_area(read_polygon(corners)) == area);
  }
}

TEST_CASE("Star-shaped faces of many corners are covered exactly", "[io]") {
  const int count = GENERATE(5, 12, 40, 300);
  std::mt19937 random(static_cast<std::uint32_t>(count));
  std::vector<std::pair<int, int>> corners;
  for (int corner = 0; corner < count; ++corner) {
    const double radius = std::uniform_real_distribution(2000.0, 9000.0)(random);
    const double angle = 2 * std::numbers::pi * corner / count;
    corners.emplace_back(radius * std::cos(angle), radius * std::sin(angle));
  }
  double area = 0;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const auto [x, y] = corners[index];
    const auto [next_x, next_y] = corners[(index + 1) % corners.size()];
    area += (x * next_y - y * next_x) / 2.0;
  }
  CHECK(covered_area(read_polygon(corners)) == area);
}

TEST_CASE("OBJ colours run to 1 or to 255, and a file without faces is a cloud", "[io]") {
  const std::vector<Color> expected{{255, 255, 255, 255}, {255, 51, 0, 255}, {255, 255, 255, 255}};
  CHECK(read_text("v 0 0 0\nv 1 0 0 1 0.2 0\nv 0 1 0 0.5\nf 1 2 3").colors == expected);
  const io::Mesh cloud = read_text("v 0 0 0\nv 1 0 0 255 51 0\nv 0 1 7");
  CHECK(cloud.colors == expected);
  CHECK(cloud.indices.empty());
  CHECK(cloud.bounds().max == Double3{1, 1, 7});
}

TEST_CASE("Reading reports its progress, which can cancel it", "[io]") {
  std::string text;
  for (int vertex = 0; vertex < 50'000; ++vertex) text += "v 0 0 0\nf 1 1 1\n";
  const ScratchFolder folder;
  folder.write("long.obj", text);
  std::vector<double> shares;
  std::ignore =
      io::read(folder.path() / "long.obj", {.on_progress = [&](double share) { shares.push_back(share); }});
  REQUIRE(shares.size() > 3);
  CHECK(std::ranges::is_sorted(shares));
  CHECK((shares.front() < 0.3 && shares.back() > 0.8 && shares.back() <= 1));
  CHECK_THROWS_WITH(
      io::read(folder.path() / "long.obj", {.on_progress = [](double) { throw Error("enough"); }}),
      says("enough"));
}

}  // namespace voxhood::test
