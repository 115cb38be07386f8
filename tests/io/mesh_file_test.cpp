#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

ExtractedMesh one_triangle() {
  return {{{0, 0, 0.1}, {1, 0, 0.1}, {0, 1, 0.1}}, std::vector<Float3>(3, {0, 0, 1}), {0, 1, 2}, {}};
}

std::string written(const ExtractedMesh& mesh, const std::string& name) {
  const ScratchFolder folder;
  io::write_mesh(mesh, folder.path() / name);
  return folder.read(name);
}

}  // namespace

TEST_CASE("A field's surface reads back, far from the origin", "[io]") {
  const std::string name = GENERATE("a.ply", "a.OBJ");
  const bool has_colors = GENERATE(false, true);
  io::Mesh ring = transformed(torus_mesh(6, 3, 12), slanted(0.4, 1, {1e9, 0, 0}));
  for (std::size_t vertex = 0; vertex < ring.vertices.size(); ++vertex) {
    ring.colors.push_back({static_cast<std::uint8_t>(vertex), 20, 30, 255});
  }
  const ExtractedMesh surface = extract_mesh(distance_field(
      ring.view(), {.space = {1, {1e9, 0, 0}}, .channels = {.colors = has_colors}, .backend = backend()}));
  const io::Mesh back = mesh_in(written(surface, name));
  CHECK(back.colors.empty() != has_colors);
  // The OBJ parser may round the last digits.
  const double tolerance = name == "a.ply" ? 0 : 1e-6;
  CHECK(std::ranges::equal(back.vertices, surface.vertices, [&](const Double3& one, const Double3& other) {
    return std::hypot(one.x - other.x, one.y - other.y, one.z - other.z) <= tolerance;
  }));
  CHECK((back.indices == surface.indices));
  CHECK((back.colors == surface.colors));
}

TEST_CASE("A mesh's files hold its normals, if it has them", "[io]") {
  ExtractedMesh mesh = one_triangle();
  CHECK(written(mesh, "a.obj") ==
        "v 0 0 0.1\nvn 0 0 1\nv 1 0 0.1\nvn 0 0 1\nv 0 1 0.1\nvn 0 0 1\nf 1//1 2//2 3//3\n");
  CHECK_THAT(written(mesh, "a.ply"),
             says("property double z\nproperty float nx\n") &&
                 says("end_header\n" + little_endian(0.0, 0.0, 0.1, 0.0F, 0.0F, 1.0F)));
  mesh.normals.clear();
  CHECK(written(mesh, "a.obj") == "v 0 0 0.1\nv 1 0 0.1\nv 0 1 0.1\nf 1 2 3\n");
  CHECK_THAT(written({}, "a.ply"), says("element vertex 0\n") && says("element face 0\n"));
}

TEST_CASE("A mesh that was read can be written again", "[io]") {
  const ScratchFolder folder;
  const io::Mesh mesh{{{0, 0, 0.1}, {1, 0, 0}, {0, 1, 0}}, {0, 2, 1}, std::vector<Color>(3, {9, 8, 7, 255})};
  io::write_mesh(mesh, folder.path() / "a.ply");
  const io::Mesh back = mesh_in(folder.read("a.ply"));
  CHECK((back.vertices == mesh.vertices && back.indices == mesh.indices && back.colors == mesh.colors));
}

TEST_CASE("A faulty mesh is not written, and leaves the old file", "[io]") {
  const ScratchFolder folder;
  const std::string name = GENERATE("a.ply", "a.obj", "a.glb");
  folder.write(name, "old");
  const auto write_changed = [&](const auto& change) {
    ExtractedMesh mesh = one_triangle();
    change(mesh);
    io::write_mesh(mesh, folder.path() / name);
  };
  CHECK_THROWS_WITH(write_changed([](auto& mesh) { mesh.normals.pop_back(); }), says("2 normals for 3"));
  CHECK_THROWS_WITH(write_changed([](auto& mesh) { mesh.colors.resize(1); }), says("1 colours for 3"));
  CHECK_THROWS_WITH(write_changed([](auto& mesh) { mesh.indices.pop_back(); }), says("multiple of three"));
  CHECK_THROWS_WITH(write_changed([](auto& mesh) { mesh.indices[1] = 3; }), says("index 3"));
  CHECK_THROWS_WITH(write_changed([](auto& mesh) { mesh.vertices[1].y = kInfinity; }), says("not finite"));
  CHECK(folder.read(name) == "old");
  CHECK_THROWS_WITH(written(one_triangle(), "a.vxh"), says("only as .ply, .obj or .glb"));
}

TEST_CASE("A .glb file gives back every sRGB byte, and survey coordinates", "[io]") {
  ExtractedMesh mesh;
  for (std::uint32_t number = 0; number < 258; ++number) {
    mesh.vertices.emplace_back(500'000 + 0.01 * number, 4'649'776 + 0.01 * (number % 3), 310);
    mesh.colors.push_back({static_cast<std::uint8_t>(number), static_cast<std::uint8_t>(~number), 1, 255});
    mesh.indices.push_back(number);
  }
  const io::Mesh back = mesh_in(written(mesh, "a.glb"));
  CHECK((back.colors == mesh.colors));
  CHECK(std::ranges::equal(corners_of(back), mesh.vertices, [](const Double3& one, const Double3& other) {
    return std::hypot(one.x - other.x, one.y - other.y, one.z - other.z) < 1e-6;
  }));
}

TEST_CASE("What glTF cannot hold is refused", "[io]") {
  ExtractedMesh mesh = one_triangle();
  mesh.normals[1] = {};
  CHECK_THROWS_WITH(written(mesh, "a.glb"), says("normal that is zero"));
  mesh.vertices[1].x = 1e300;
  CHECK_THROWS_WITH(written(mesh, "a.glb"), says("too wide"));
}

TEST_CASE("An extension tells a field from its surface", "[io]") {
  CHECK(io::stores_distances("a.VXH"));
  CHECK_FALSE(io::stores_distances("a.glb"));
  CHECK_THROWS_WITH(io::stores_distances("a.csv"),
                    says("a.csv: a field or its surface can be written only as .ply"));
}

}  // namespace voxhood::test
