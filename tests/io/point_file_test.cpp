#include <bit>
#include <cmath>

#include "io/lzf.hpp"
#include "io/warned_mesh.hpp"
#include "support/catch.hpp"

namespace voxhood::test {
namespace {

std::vector<Double3> two_points() { return {{1.5, -2, 3}, {4, 5, 6.25}}; }
std::vector<Color> two_colors() { return {{255, 51, 0, 255}, {0, 102, 204, 255}}; }

/// Of three points, of which the second is a scanner's miss.
std::string pcd_header(const std::string& data) {
  return "# .PCD v0.7\nVERSION 0.7\nFIELDS z _ x y rgb\nSIZE 4 1 8 2 4\nTYPE F U F I F\nCOUNT 1 2 1 1 1\n"
         "WIDTH 1\nHEIGHT 3\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 3\nDATA " +
         data + "\n";
}

std::string text_pcd() {
  return pcd_header("ascii") + "3 0 0 1.5 -2 16724736\nnan 0 0 0 0 0\n6.25 0 0 4 5 3.68766e-41\n";
}

std::string binary_pcd() {
  using Short = std::int16_t;
  return pcd_header("binary") + little_endian(3.0F, Short{}, 1.5, Short{-2}, 0xff3300, NAN, Short{}, 0.0,
                                              Short{}, 0, 6.25F, Short{}, 4.0, Short{5}, 0x0066cc);
}

/// By hand: runs of plain bytes, and a reference that repeats the zero before it five times.
std::string compressed_pcd() {
  using Short = std::int16_t;
  const std::string packed =
      little_endian('\x0c', 3.0F, NAN, 6.25F, '\0', '\x60', '\0') +
      little_endian('\x1d', 1.5, 0.0, 4.0, Short{-2}, Short{}, Short{5}, '\x0b', 0xff3300, 0, 0x0066cc);
  return pcd_header("binary_compressed") + little_endian(static_cast<std::uint32_t>(packed.size()), 60) +
         packed;
}

}  // namespace

TEST_CASE("Tables of points read alike, however they are laid out", "[io]") {
  const std::string text = GENERATE(
      "1.5 -2 3\n4 5 6.25\n", "1,5 -2 3\n4 5 6,25\n", "1.5,-2,3\n4,5,6.25\n", "1.5 , -2 , 3,\n4, 5, 6.25,\n",
      "sep=;\nX;Y;Z\n1,5;-2;3\n;;\n4;5;6,25\n", "\"x\",\"y\",\"z\"\n\"1,5\",-2,3\n4,5,\"6,25\"\n",
      "3D scan of 2024-01-05\n2\n1.5 -2 3 # a\n// b\n4 5 6.25\n", "1\n1.5 -2 3 0.5\n1\n4 5 6.25 0.5\n",
      "name,z (m),Pos. X,y_m\nP1,3,1.5,-2\n\"a, b\",6.25,4,5\n", ",x,y,z\n0,1.5,-2,3\n,x,y,z\n1,4,5,6.25\n",
      "# z x y\n3 1.5 -2\n6.25 4 5\n", "# these are z y x in metres\n1.5 -2 3\n4 5 6.25\n",
      "X [m] Y [m] Z [m]\n1.5 -2 3\n4 5 6.25\n", "1.5 -2 3 0 0.6 -0.8\n4 5 6.25 1 0 0\n",
      "x y z nx ny nz\n1.5 -2 3 9 9 9\n4 5 6.25 9 9 9\n");
  for (const std::string& saved : ways_to_save(text)) {
    CAPTURE(saved);
    const WarnedMesh cloud = WarnedMesh::of(saved);
    CHECK((cloud.vertices == two_points() && cloud.indices.empty() && cloud.colors.empty()));
    CHECK(cloud.warnings.empty());
  }
}

TEST_CASE("A table's colour is told from normals and intensities", "[io]") {
  const auto [before, first, second] = GENERATE(table<std::string, std::string, std::string>({
      {"", "255 51 0", "0 102 204"},
      {"", "1 0.2 0", "0 0.4 0.8"},
      {"", "65535 13107 0", "0 26214 52428"},
      {"", "-1200 255 51 0", "7 0 102 204"},
      {"2\n", "9 255 51 0", "7 0 102 204"},
      {"", "255 51 0 255", "0 102 204 255"},
      {"", "255 51 0 9.000", "0 102 204 7.000"},
      {"", "255 51 0 0 0 1", "0 102 204 0 1 0"},
      {"", "0 0.6 0.8 1 0.2 0", "1 0 0 0 0.4 0.8"},
      {"//X Y Z B G R\n", "0 51 255", "204 102 0"},
      {"Points:0 Points:1 Points:2 RGB:0 RGB:1 RGB:2\n", "255 51 0", "0 102 204"},
  }));
  const WarnedMesh cloud = WarnedMesh::of(before + "1.5 -2 3 " + first + "\n4 5 6.25 " + second);
  CAPTURE(first);
  CHECK(cloud.colors == two_colors());
  CHECK(cloud.warnings.empty());
}

TEST_CASE("What is doubtful in a table gets a warning", "[io]") {
  const auto [text, warning] = GENERATE(table<std::string, std::string>({
      {"0 0 0 1 0 0\n5 0 0 0 0 1", "columns 4 to 6 are taken for normals"},
      {"0 0 0 9 8 7 6\n5 0 0 1 2 3 4", "columns 5 to 7 are taken for the colour"},
      {"1 5 5 5\n2 5 6 5\n3 7 5 5", "may number the rows"},
      {"3\n0 0 0\n5 0 0", "claims 3 points, but has 2"},
      {"Scan 2 of 3\n0 0 0", "line 1 is taken for a title"},
      {"time,p,q,s\n7,0,0,0", "does not name x, y and z"},
  }));
  CHECK_THAT(WarnedMesh::of(text).warnings, says(warning));
}

TEST_CASE("A faulty table is refused with the line and the cause", "[io]") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"1 2 3\n4 5", "line 2: the row has 2 values"},
      {"1 2 3 9\n4 5 6", "line 2: the row has 3 values"},
      {"1 2 3x\n4 5 6", "line 1: \"1 2 3x\" is not a point"},
      {"O 2 3\n4 5 6", "line 1: \"O 2 3\" is not a point"},
      {"1 2 3\n4 5 six", "line 2: \"six\""},
      {"1.5 2 3\n4,000 5 6", "line 2: with \"4,000\" the numbers have both"},
      {"x,y,z\n1,5,2,5,3,5", "line 2: the row has 6 values, but the header names 3"},
      {"x y z\n\"1\" 4 5 6", "line 2: the row has 4 values"},
      {"x,y,z\n", "no vertices"},
      {"nan 0 0", "no vertices that are finite"},
      {"2\n2\n0 0 0", "PTX"},
  }));
  CHECK_THROWS_WITH(mesh_in(text), says(cause));
  CHECK_THROWS_WITH(mesh_in("1 2\n3 4", "a.xyz"), says("line 1") && says("three numbers"));
}

TEST_CASE("Each format of points skips and counts what is not finite", "[io]") {
  const std::string rows = "1.5 -2 3 255 51 0\n0 0 inf 1 1 1\n-1.#IND nan 0 1 1 1\n4 5 6.25 inf 0 0\n";
  const std::string text = GENERATE_COPY(
      std::string(rows), "x y z r g b\n" + rows, "COFF 4 0 0\n" + rows,
      "v " + replaced(rows.substr(0, rows.size() - 1), "\n", "\nv "),
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
      "property float red\nproperty float green\nproperty float blue\nend_header\n" +
          rows);
  const WarnedMesh cloud = WarnedMesh::of(text);
  CHECK(cloud.vertices == two_points());
  CHECK(cloud.colors == std::vector<Color>{{255, 51, 0, 255}, {255, 255, 255, 255}});
  CHECK_THAT(cloud.warnings, says("skipped 2 points") && says("skipped 1 colour"));
}

TEST_CASE("The three kinds of PCD read alike", "[io]") {
  std::vector<std::string> files = ways_to_save(text_pcd());
  files.insert(files.end(), {binary_pcd(), binary_pcd() + std::string(4000, '\0'),
                             replaced(text_pcd(), "POINTS 3\n", ""), replaced(binary_pcd(), "rgb", "rgba")});
  if (detail::has_lzf()) {
    files.push_back(compressed_pcd());
  } else {
    CHECK_THROWS_WITH(mesh_in(compressed_pcd()), says("binary_compressed") && says("liblzf"));
  }
  for (const std::string& file : files) {
    CAPTURE(file);
    const WarnedMesh cloud = WarnedMesh::of(file);
    CHECK((cloud.vertices == two_points() && cloud.colors == two_colors()));
    CHECK_THAT(cloud.warnings, says("skipped 1 point "));
  }
}

TEST_CASE("A faulty PCD file is refused with the place and the cause", "[io]") {
  const auto [old, fresh, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"POINTS 3", "POINTS 4", "it is truncated"},
      {"POINTS 3", "POINTS 800000000", "it is truncated"},
      {"POINTS 3", "POINTS 4000000000", "too many"},
      {"POINTS 3", "POINTS 2", "than the header claims"},
      {"COUNT 1 2", "COUNT 1 2000000", "bytes in a point"},
      {"SIZE 4 1", "SIZE 4", "line 4: there are 4 values for 5 fields"},
      {"SIZE 4 1", "SIZE 2 1", "line 5: \"F\" of size 2"},
      {"FIELDS z", "FIELDS w", "line 3: the points need"},
  }));
  for (const std::string& file : {text_pcd(), binary_pcd()}) {
    CHECK_THROWS_WITH(mesh_in(replaced(file, old, fresh)), says(cause));
  }
  CHECK_THROWS_AS(mesh_in(replaced(compressed_pcd(), old, fresh)), Error);
}

TEST_CASE("No binary PCD file that is cut short is read", "[io]") {
  const std::string file = GENERATE(binary_pcd(), compressed_pcd());
  for (std::size_t size = 0; size < file.size(); ++size) {
    REQUIRE_THROWS_AS(mesh_in(file.substr(0, size)), Error);
  }
}

TEST_CASE("A known format that cannot be read is refused by its name", "[io]") {
  using namespace std::string_literals;
  const auto [bytes, name] = GENERATE(table<std::string, std::string>({
      {"Kaydara FBX Binary  \0\x1a\0"s, "FBX"},
      {"; FBX 7.4.0 project file\n", "FBX"},
      {"\xef\xbb\xbf<?xml version=\"1.0\"?>\n<COLLADA>", "COLLADA"},
      {"PK\3\4\0\0"s + "3D/3dmodel.model", "3MF"},
      {"PK\3\4\0\0"s + "scene.usdc", "USDZ"},
      {"#usda 1.0\n", "USDA"},
      {"PXR-USDC\0\7"s, "USDC"},
      {"LASF\0\0\1"s, "LAS files"},
      {"LASF\0\0laszip encoded"s, "LAZ"},
      {"BLENDER-v300REND\0"s, "Blender"},
      {"ISO-10303-21;\nHEADER;", "STEP"},
      {"ASTM-E57\1\0"s, "E57"},
      {" BDV\0\0\0\0\xe0"s, "OpenVDB"},
      {"\x93NUMPY\1\0"s, "NumPy"},
  }));
  CHECK_THROWS_WITH(mesh_in(bytes, "a.obj"), says(name) && says("cannot be read; "));
}

}  // namespace voxhood::test
