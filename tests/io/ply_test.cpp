#include "io/warned_mesh.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace voxhood::test {
namespace {

constexpr const char* kXyz = "property float x\nproperty float y\nproperty float z\n";
constexpr const char* kCorners = "property list uchar int vertex_indices\n";

std::string text_ply(const std::string& elements, const std::string& values) {
  return "ply\nformat ascii 1.0\n" + elements + "end_header\n" + values;
}

std::string triangle_ply() {
  return text_ply(std::string("element vertex 3\n") + kXyz + "element face 1\n" + kCorners,
                  "0 0 0\n1.5 0 0\n0 -2 0\n3 0 1 2\n");
}

/// Faces first, with all kinds of property in between. Its first byte of data is a line feed.
std::string binary_ply(bool is_big_endian, const std::string& line_end) {
  std::string file = replaced(std::string("ply\nformat binary_") + (is_big_endian ? "big" : "little") +
                                  "_endian 1.0\nMade by a tool\nelement face 1\nproperty uchar "
                                  "flags\nproperty list ushort uint8 vertex_index\n"
                                  "element edge 1\nproperty list int double weights\nelement vertex "
                                  "3\nproperty short z\ncomment end_header\n"
                                  "property double y\nproperty float32 x\nproperty ushort red\nproperty "
                                  "ushort green\nproperty ushort blue\nend_header\n",
                              "\n", line_end);
  file += in_order(is_big_endian, '\n', std::uint16_t{3}, '\0', '\1', '\2', 1, 0.5);
  for (const auto& [x, y] : {std::pair(0.0F, 0.0), {1.5F, 0.0}, {0.0F, -2.0}}) {
    file += in_order(is_big_endian, std::int16_t{}, y, x, std::uint16_t{65535}, std::uint16_t{257 * 51},
                     std::uint16_t{});
  }
  return file;
}

std::vector<Double3> triangle() { return {{0, 0, 0}, {1.5, 0, 0}, {0, -2, 0}}; }

}  // namespace

TEST_CASE("Ways of saving a PLY file read alike", "[io]") {
  const std::string text = GENERATE(triangle_ply(), replaced(triangle_ply(), "1.5", "1,5"));
  for (const std::string& saved : ways_to_save(text)) {
    CAPTURE(saved);
    CHECK(corners_of(mesh_in(saved)) == triangle());
  }
}

TEST_CASE("A binary PLY file may have any types, order and line ending", "[io]") {
  const std::string file = binary_ply(GENERATE(false, true), GENERATE("\n", "\r\n", "\r"));
  const io::Mesh mesh = mesh_in(file);
  CHECK(corners_of(mesh) == triangle());
  CHECK(mesh.colors.at(2) == Color{255, 51, 0, 255});
  for (std::size_t size = 0; size < file.size(); ++size) {
    REQUIRE_THROWS_AS(mesh_in(file.substr(0, size)), Error);
  }
  CHECK_THROWS_WITH(mesh_in(file + "more"), says("4 more bytes"));
}

TEST_CASE("PLY files hold clouds, strips and coloured faces", "[io]") {
  const std::string vertices = std::string("element vertex 4\n") + kXyz;
  const io::Mesh cloud =
      mesh_in(text_ply(vertices + "element face 0\n", "1 2 3\nnan nan nan\n500000.12 0 0\n0 0 0\n"));
  CHECK((cloud.vertices == std::vector<Double3>{{1, 2, 3}, {500000.12, 0, 0}, {0, 0, 0}}));

  const std::string square = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n";
  CHECK(mesh_in(text_ply(vertices + "element tristrips 1\n" + kCorners, square + "8 0 1 2 3 -1 3 2 0\n"))
            .indices == std::vector<std::uint32_t>{0, 1, 2, 2, 1, 3, 3, 2, 0});

  const io::Mesh painted =
      mesh_in(text_ply(vertices + "element face 3\n" + kCorners +
                           "property uchar red\nproperty uchar green\nproperty uchar blue\n",
                       square + "3 0 1 2 1 0 0\n2 0 1 9 9 9\n3 2 1 3 0 0 1\n"));
  REQUIRE(painted.indices.size() == 6);
  CHECK(painted.colors.at(painted.indices[2]) == Color{1, 0, 0, 255});
  CHECK(painted.colors.at(painted.indices[3]) == Color{0, 0, 1, 255});
}

TEST_CASE("A PLY face may end with other colours than its header declares", "[io]") {
  const io::Mesh mesh =
      mesh_in(replaced(replaced(triangle_ply(), "end_header", "property uchar red\nend_header"), "0 1 2",
                       "0 1 2 9 1 1 1 1 1 1 1 1 1"));
  CHECK(corners_of(mesh) == triangle());
  CHECK(mesh.colors.empty());
}

TEST_CASE("A Gaussian splat has the colour of its constant harmonic", "[io]") {
  const io::Mesh cloud =
      mesh_in(text_ply(std::string("element vertex 2\n") + kXyz +
                           "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n",
                       "0 0 0 1.77245 0 -1.06347\n1 0 0 90 -90 0\n"));
  CHECK(cloud.colors == std::vector<Color>{{255, 128, 51, 255}, {255, 0, 128, 255}});
}

TEST_CASE("A PLY file's image lies on its faces or its vertices", "[io]") {
  const std::string start = std::string("comment TextureFile lost.png\nelement vertex 3\n") + kXyz;
  const std::string face = std::string("element face 1\n") + kCorners;
  const std::string text = GENERATE_COPY(
      text_ply(replaced(start, "lost.png", "my a.tga") + "property float s\nproperty float t\n" + face,
               "0 0 0 0 0\n1 0 0 1 0\n0 1 0 0.5 0.75\n3 1 2 0\n"),
      text_ply(start + "comment TextureFile my a.tga\n" + face +
                   "property list uchar float texcoord\nproperty int texnumber\n",
               "0 0 0\n1 0 0\n0 1 0\n3 1 2 0 6 1 0 0.5 0.75 0 0 1\n"));
  const WarnedMesh::Files files{{"a.ply", text}, {"my a.tga", tga_row({{1, 2, 3, 255}})}};
  const WarnedMesh mesh(files);
  CHECK((mesh.warnings.empty() && mesh.vertices.size() == 3));
  CHECK(mesh.material_of(0).image.width == 1);
  CHECK(mesh.image_place(1) == TexCoord{0.5F, 0.25F});
  CHECK(WarnedMesh(files, {.reads_materials = false}).appearance.materials.empty());
  CHECK_THAT(WarnedMesh::of(text).warnings, says("\"my a.tga\" was not found"));
}

TEST_CASE("A faulty PLY file is refused with the line and the cause", "[io]") {
  const auto [old, fresh, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"face 1", "face 4000000000", "line 7: the header claims 4000000000 of \"face\", which are too many"},
      {"face 1", "face 4000000", "line 7: it is truncated"},
      {"face 1", "face 2", "line 13: it is truncated"},
      {"face 1", "face 0", "line 13: there are more lines"},
      {"vertex 3", "vertex -3", "line 3: \"-3\" is not a count"},
      {"float z", "float w", "x, y and z"},
      {"element vertex 3\nproperty float x",
       "element chunk 1\nproperty float min_x\nelement vertex 3\nproperty uint packed_position",
       "compressed Gaussian splats"},
      {"float z", "real z", "line 6: \"real\""},
      {"element face", "elment face", "line 7: \"elment\""},
      {"vertex_indices", "corners", "vertex_indices"},
      {"1.5 0 0", "1.5 0", "line 11: expected another value"},
      {"1.5 0 0", "1.5 0 0 0", "line 11: there are more values"},
      {"1.5 0 0", "nan nan nan", "line 11: a coordinate of vertex 1"},
      {"0 1 2", "0 1 2 0", "line 13: there are more values"},
      {"3 0 1 2", "0", "no corners"},
      {"0 1 2", "0 1 99", "line 13: there is no vertex 99"},
      {"0 1 2", "0 1 -1", "no vertex -1"},
      {"3 0 1", "-3 0 1", "cannot have -3"},
  }));
  CHECK_THROWS_WITH(mesh_in(replaced(triangle_ply(), old, fresh), "bad.ply"),
                    says("bad.ply: ") && says(cause));
}

}  // namespace voxhood::test
