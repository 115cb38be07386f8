#include "io/warned_mesh.hpp"
#include "support/catch.hpp"

namespace voxhood::test {
namespace {

constexpr const char* kOffTriangle = "OFF\n3 1 0\n0 0 0\n1.5 0 0\n0 -2 0\n3 0 1 2\n";

}  // namespace

TEST_CASE("Ways of writing one OFF triangle read alike", "[io]") {
  const auto [old, fresh] = GENERATE(table<std::string, std::string>({
      {"OFF\n", "OFF"},
      {"OFF\n3 1 0", "# a\n\nOFF 3 1 # b\n# c"},
      {"1.5", "1,5"},
      {"0 1 2", "0 1 2 7"},
      {"OFF\n3 1 0\n0 0 0\n1.5 0 0\n0 -2 0", "NOFF\n3 1 0\n0 0 0 0 0 1\n1.5 0 0 0 0 1\n0 -2 0 0 0 1"},
  }));
  for (const std::string& saved : ways_to_save(replaced(kOffTriangle, old, fresh))) {
    CAPTURE(saved);
    const io::Mesh mesh = mesh_in(saved);
    CHECK((corners_of(mesh) == std::vector<Double3>{{0, 0, 0}, {1.5, 0, 0}, {0, -2, 0}} &&
           mesh.colors.empty()));
  }
  CHECK(mesh_in(replaced(kOffTriangle, "OFF", ""), "a.off").indices.size() == 3);
}

TEST_CASE("The order of an OFF keyword's letters tells where the colour is", "[io]") {
  const std::string text =
      GENERATE("STCNOFF\n1 0 0\n1 2 3 0 0 1 0 200 0 255 0.5 0.5", "NCOFF\n1 0 0\n1 2 3 0 200 0 255 0 0 1.57",
               "NCSTOFF\n1 0 0\n1 2 3 0 200 0 255 0 0 1.57 0.5 0.5");
  CHECK(mesh_in(text).colors == std::vector<Color>{{0, 200, 0, 255}});
  CHECK(mesh_in("NSTOFF\n1 0 0\n1 2 3 0 0 1.57 0.5 0.5").colors.empty());
}

TEST_CASE("OFF files hold coloured vertices, coloured polygons and clouds", "[io]") {
  const WarnedMesh cloud = WarnedMesh::of("CNOFF\n2 0 0\nnan 0 0 0 0 1 9 9 9 9\n1 2 3 0 0 1 255 51 0 255\n");
  CHECK(cloud.colors == std::vector<Color>{{255, 51, 0, 255}});
  CHECK_THAT(cloud.warnings, says("1 point"));

  const std::string text =
      "OFF\n4 3 1\n0 0 0\n4 2 0\n0 4 0\n1 2 0\n4 0 1 2 3 1 0.2 0\n2 0 1 0 0 0\n3 0 1 3\n0 1\n";
  const io::Mesh mesh = mesh_in(text);
  REQUIRE(mesh.indices.size() == 9);
  CHECK(mesh.colors.at(mesh.indices[5]) == Color{255, 51, 0, 255});
  CHECK(mesh.colors.at(mesh.indices[6]) == Color{255, 255, 255, 255});
  const WarnedMesh bare(WarnedMesh::Files{{"a", text}}, {.reads_face_colors = false});
  CHECK((bare.vertices.size() == 4 && bare.colors.empty()));
  // The dent at vertex 3 is in both triangles of the concave face.
  CHECK(std::ranges::count(std::span(bare.indices).first(6), 3U) == 2);
}

TEST_CASE("A faulty OFF file is refused with the line and the cause", "[io]") {
  const auto [old, fresh, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"3 1 0", "3 4000000000 0", "faces are too many"},
      {"3 1 0", "300000000 1 0", "line 2: it is truncated"},
      {"3 1 0", "3 2 0", "line 6: it is truncated"},
      {"3 1 0", "3 0 0", "line 6: there are more lines"},
      {"3 1 0", "3 -1 0", "line 2: \"-1\" is not a count"},
      {"1.5 0 0", "1.5 0", "line 4: a vertex needs 3"},
      {"1.5", "nan", "line 4: a coordinate is not a finite"},
      {"0 1 2", "1 2 3", "line 6: there is no vertex \"3\""},
      {"3 0 1 2", "4 0 1 2", "line 6: the face has fewer"},
      {"OFF", "4OFF", "three dimensions"},
      {"OFF", "OFF BINARY", "binary OFF"},
  }));
  CHECK_THROWS_WITH(mesh_in(replaced(kOffTriangle, old, fresh)), says(cause));
}

}  // namespace voxhood::test
