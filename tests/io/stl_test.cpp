#include <cmath>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace voxhood::test {
namespace {

std::vector<Double3> two_triangles() {
  return {{0, 0, 0}, {1.5, 0, 0}, {0, -2, 0}, {0, 0, 3}, {1.5, 0, 3}, {0, -2, 3}};
}

std::string facet(const std::string& z) {
  return "facet normal nan -1.#IND 1\nouter loop\nvertex 0 0 " + z + "\nvertex 1.5 0 " + z +
         "\nvertex 0 -2 " + z + "\nendloop\nendfacet\n";
}

std::string binary(std::string header, std::uint32_t count, bool is_big_endian = false,
                   std::uint16_t color = 0, float last = 3) {
  header.resize(80);
  header += in_order(is_big_endian, count);
  for (const float z : {0.0F, last}) {
    header += in_order(is_big_endian, NAN, 0.0F, 1.0F, 0.0F, 0.0F, z, 1.5F, 0.0F, z, 0.0F, -2.0F, z,
                       z == 0 ? color : std::uint16_t{});
  }
  return header;
}

}  // namespace

TEST_CASE("Ways of saving a text STL or an OBJ read alike", "[io]") {
  const std::string plain = "solid a facet b\n" + facet("0") + facet("3") + "endsolid a facet b\n";
  const std::vector<std::string> texts{
      plain,
      replaced(plain, "1.5", "1,5"),
      replaced(replaced(plain, "vertex", "VERTEX"), "solid", "SOLID"),
      replaced(plain, "end", "end "),
      replaced(plain, "\n", " "),
      "solid\n" + facet("0") + "endsolid\nsolid 2\n" + facet("+3E+000") + "endsolid\n",
      std::string("v 0 0 0\nv 1.5 0 0\nv 0 -2 0\nf 1 2 3\nv 0 0 3\nv 1.5 0 3\nv 0 -2 3\nf 4 5 6\n")};
  const std::string text = GENERATE_COPY(from_range(texts));
  for (const std::string& saved : ways_to_save(text)) {
    CAPTURE(saved);
    CHECK(corners_of(mesh_in(saved)) == two_triangles());
  }
}

TEST_CASE("A binary STL is told by its size, whatever its header says", "[io]") {
  const std::string header =
      GENERATE("", "solid cube\nfacet", "ply\n", "{", "\xff\xfe", "#binvox 1", "glTF export");
  for (const std::string& file : {binary(header, 2), binary(header, 2, /*is_big_endian=*/true)}) {
    const io::Mesh mesh = mesh_in(file, "wrong.obj");
    CHECK(corners_of(mesh) == two_triangles());
    CHECK(mesh.colors.empty());
  }
  CHECK(corners_of(mesh_in(binary("solid", 0))) == two_triangles());
  CHECK(corners_of(mesh_in(binary("", 2) + "\r\n")) == two_triangles());
  CHECK(corners_of(mesh_in(binary("", 2) + std::string(328, '\0'), "padded.STL")) == two_triangles());
}

TEST_CASE("A binary STL has its colours in one of two ways", "[io]") {
  const io::Mesh viscam = mesh_in(binary("", 2, false, 0x801f));
  CHECK(viscam.colors.at(2) == Color{0, 0, 255, 255});
  CHECK(viscam.colors.at(3) == Color{255, 255, 255, 255});
  CHECK(mesh_in(binary("COLOR=abcd", 2, false, 0x001f)).colors.at(0) == Color{255, 0, 0, 255});
  CHECK(mesh_in(binary("COLOR=abcd", 2, false, 0x8000)).colors.at(0) == Color{'a', 'b', 'c', 255});
}

TEST_CASE("A faulty STL file is refused with the place and the cause", "[io]") {
  const std::string text = "solid\n" + facet("0") + "endsolid\n";
  const auto [file, cause] = GENERATE_COPY(table<std::string, std::string>({
      {binary("solid", 4'000'000'000), "offset 184: it is truncated: the header claims 4000000000"},
      {binary("", 2) + "junk", "offset 184: more follows"},
      {replaced(binary("", 2).replace(100, 1, "\n"), "\n", "\r\n"), "transfer as text"},
      {binary("", 102) + std::string(5000, '\0'), "all zeros"},
      {binary("", 1), "offset 134: more follows"},
      {binary("", 2, false, 0, INFINITY), "offset 154: a coordinate of triangle 1"},
      {binary("", 0).substr(0, 84), "no triangles"},
      {replaced(text, "1.5 0", "1.5"), "line 6: \"vertex\" is not a number"},
      {replaced(text, "1.5 0", "1.5 0 0"), "line 5: expected \"vertex\", not \"0\""},
      {replaced(text, "1.5", "nan"), "line 5: \"nan\""},
      {replaced(text, "endsolid", ""), "truncated"},
  }));
  CHECK_THROWS_WITH(mesh_in(file, "bad.stl"), says("bad.stl: ") && says(cause));
}

TEST_CASE("No STL file that is cut short is read", "[io]") {
  const std::string file = GENERATE(binary("solid", 2), "solid\n" + facet("0") + facet("3") + "endsolid");
  for (std::size_t size = 0; size < file.size(); ++size) {
    CAPTURE(size);
    REQUIRE_THROWS_AS(mesh_in(file.substr(0, size), "cut.stl"), Error);
  }
}

}  // namespace voxhood::test
