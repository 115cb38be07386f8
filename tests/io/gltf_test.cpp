#include <cmath>
#include <numbers>

#include "support/catch.hpp"
#include "support/gltf_file.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

using Json = nlohmann::json;

constexpr float kHalfRoot = std::numbers::sqrt2_v<float> / 2;

/// The corners of all triangles, to four decimals.
Json corners(const io::Mesh& mesh) {
  Json list = Json::array();
  for (const Double3& corner : corners_of(mesh)) {
    for (const double value : {corner.x, corner.y, corner.z}) list.push_back(std::round(value * 1e4) / 1e4);
  }
  return list;
}

Json corners_at(io::Model model, double seconds) {
  model.pose(seconds);
  return corners(model.merged());
}

GltfFile triangle_file() {
  GltfFile file;
  file.json["nodes"][0]["mesh"] = 0;
  return file;
}

}  // namespace

TEST_CASE("glTF nodes place instances of one mesh, and a mirror keeps the outside", "[io]") {
  GltfFile file;
  file.json["nodes"] = Json::parse(R"([
    {"translation": [10, 0, 0], "rotation": [0, 0, 0.7071068, 0.7071068], "scale": [2, 2, 2], "children": [1, 2]},
    {"mesh": 0.0, "translation": [1, 0, 0]},
    {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]},
    {"mesh": 0, "name": "in no scene"}])");
  const io::Model model = file.model();
  CHECK(model.meshes().size() == 1);
  CHECK(model.instances()[1].id == 2);
  CHECK(model.duration() == 0);
  CHECK(corners(model.merged()) == Json{10, 4, 0, 8, 2, 0, 10, 2, 2, 10, -2, 10, 10, 0, 12, 8, 0, 10});

  const GridSettings settings{.space = {.voxel_size = 0.3}, .backend = backend()};
  Grid grid(settings);
  Voxelizer().build(grid, Scene(std::vector{model.meshes()[0].view()}, model.instances(), grid.memory()));
  CHECK(digest_of(grid) == cpu_digest(model.merged().view(), settings));
}

TEST_CASE("A glTF buffer may lie in the text or beside it, and images are not needed", "[io]") {
  GltfFile file = triangle_file();
  file.json["images"][0]["uri"] = "absent.png";
  file.json["extensionsRequired"] = {"KHR_texture_transform"};
  const Json expected{1, 0, 0, 0, 1, 0, 0, 0, 1};
  file.json["buffers"][0]["uri"] = "data:;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/";
  for (const std::string& saved : ways_to_save(file.json.dump(1) + "\n")) {
    CHECK(corners(mesh_in(saved)) == expected);
  }

  const ScratchFolder folder;
  file.json["buffers"][0]["uri"] = "a%20b+c.bin";
  folder.write("a.gltf", file.json.dump());
  CHECK_THROWS_WITH(io::read_mesh(folder.path() / "a.gltf"),
                    says("buffers[0]: there is no file \"a%20b+c.bin\""));
  folder.write("a b+c.bin", file.buffer.substr(1));
  CHECK_THROWS_WITH(io::read_mesh(folder.path() / "a.gltf"), says("truncated"));
  folder.write("a b+c.bin", file.buffer + "padding");
  CHECK(corners(io::read_mesh(folder.path() / "a.gltf")) == expected);
}

TEST_CASE("glTF primitives may be strips, fans or points, quantised, sparse and coloured", "[io]") {
  GltfFile file = triangle_file();
  const std::size_t square =
      file.add<std::uint8_t>("VEC3", {0, 0, 0, 9, 255, 0, 0, 9, 0, 255, 0, 9, 51, 51, 0, 9, 9, 9});
  file.json["accessors"][square].update({{"count", 4}, {"normalized", true}});
  file.json["bufferViews"][square]["byteStride"] = 4;
  file.primitive() = {{"attributes", {{"POSITION", square}}}, {"mode", 5}};
  CHECK(corners(file.model().merged()) == Json{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0.2, 0.2, 0});
  file.primitive().update({{"mode", 6}, {"indices", file.add<std::uint16_t>("SCALAR", {3, 0, 1, 2})}});
  CHECK(file.model().merged().indices == std::vector<std::uint32_t>{3, 0, 1, 3, 1, 2});

  const Json sparse{
      {"count", 1},
      {"indices", {{"bufferView", file.add<std::uint8_t>("SCALAR", {2})}, {"componentType", 5121}}},
      {"values", {{"bufferView", file.add("VEC3", {7, 8, 9})}}}};
  file.json["accessors"][0]["sparse"] = sparse;
  file.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = {1, 0.5, 1, 1};
  file.primitive() = {
      {"attributes", {{"POSITION", 0}, {"COLOR_0", file.add("VEC3", {1, 1, 0, 0, 0, 0, 0, 0, 0})}}},
      {"mode", 0},
      {"material", 0}};
  const io::Mesh cloud = file.model().merged();
  CHECK(cloud.indices.empty());
  CHECK(cloud.vertices.at(2) == Double3{7, 8, 9});
  CHECK(cloud.colors.at(0) == Color{255, 188, 0, 255});
}

TEST_CASE("glTF indices may be sparse, with or without a buffer view", "[io]") {
  GltfFile file = triangle_file();
  const std::size_t indices = file.add<std::uint16_t>("SCALAR", {0, 0, 0, 2, 1, 0});
  const Json sparse{
      {"count", 2},
      {"indices", {{"bufferView", file.add<std::uint8_t>("SCALAR", {1, 2})}, {"componentType", 5121}}},
      {"values", {{"bufferView", file.add<std::uint16_t>("SCALAR", {1, 2})}}}};
  file.json["accessors"][indices]["sparse"] = sparse;
  file.primitive()["indices"] = indices;
  CHECK(file.model().merged().indices == std::vector<std::uint32_t>{0, 1, 2, 2, 1, 0});
  file.json["accessors"][indices].erase("bufferView");
  CHECK(file.model().merged().indices == std::vector<std::uint32_t>{0, 1, 2, 0, 0, 0});
}

TEST_CASE("A hidden glTF node hides all below it", "[io]") {
  GltfFile file;
  file.json["extensionsRequired"] = {"KHR_node_visibility"};
  file.json["nodes"] = Json::parse(R"([
    {"mesh": 0, "children": [1, 4], "extensions": {"KHR_node_visibility": {}}},
    {"mesh": 0, "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
    {"children": [3]},
    {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}},
    {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}}])");
  if (GENERATE(false, true)) file.json.erase("scenes");
  const io::Model model = file.model();
  REQUIRE(model.instances().size() == 2);
  CHECK(model.instances()[0].id == 0);
  CHECK(model.instances()[1].id == 4);
}

TEST_CASE("glTF points and colours that are not finite are skipped and counted", "[io]") {
  GltfFile file = triangle_file();
  const Json attributes{{"POSITION", file.add("VEC3", {NAN, 0, 0, 1, 2, 3, 0, INFINITY, 0, 4, 5, 6})},
                        {"COLOR_0", file.add("VEC3", {0, 0, 0, 1, 0, 0, 0, 0, 0, 0, NAN, 0})}};
  const std::size_t target = file.add("VEC3", {9, 9, 9, 0, 0, 0, 9, 9, 9, 1, 0, 0});
  file.primitive() = {{"attributes", attributes}, {"mode", 0}};
  file.primitive()["targets"][0]["POSITION"] = target;
  file.json["meshes"][0]["weights"] = {1};
  const io::Mesh cloud = file.model().merged();
  CHECK(cloud.vertices == std::vector<Double3>{{1, 2, 3}, {5, 5, 6}});
  CHECK(cloud.colors == std::vector<Color>{{255, 0, 0, 255}, {255, 255, 255, 255}});
  CHECK_THAT(file.warnings(), says("skipped 2 points") && says("skipped 1 colour"));

  file.primitive()["mode"] = 5;
  CHECK_THROWS_WITH(file.model(), says("accessors[1]: element 0 is not a finite number"));
}

TEST_CASE("One glTF node may stand for many instances", "[io]") {
  GltfFile file = triangle_file();
  const Json attributes{{"TRANSLATION", file.add("VEC3", {0, 0, 0, 5, 0, 0})},
                        {"SCALE", file.add("VEC3", {1, 1, 1, 2, 2, 2})}};
  file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = attributes;
  CHECK(corners(file.model().merged()) == Json{1, 0, 0, 0, 1, 0, 0, 0, 1, 7, 0, 0, 5, 2, 0, 5, 0, 2});
}

TEST_CASE("glTF animations move nodes by each interpolation, and the first clip wins", "[io]") {
  GltfFile file = triangle_file();
  file.animate(0, "rotation", {0, 3}, {0, 0, 0, 1, 0, 0, -kHalfRoot, -kHalfRoot});
  CHECK(corners_at(file.model(), 1) == Json{0.866, 0.5, 0, -0.5, 0.866, 0, 0, 0, 1});
  file.animate(0, "rotation", {0, 9}, {1, 0, 0, 0, 1, 0, 0, 0});
  file.animate(0, "scale", {0, 2, 4}, {1, 1, 1, 1, 1, 3, 1, 1, 5}, "STEP");
  // That is t^3.
  file.animate(0, "translation", {0, 4}, {0, 0, 0, 0, 0, 0, 0, 0, 0, 48, 0, 0, 64, 0, 0, 0, 0, 0},
               "CUBICSPLINE");
  const io::Model model = file.model();
  CHECK(model.duration() == 4);
  CHECK(corners_at(model, 3) == Json{27, 1, 0, 26, 0, 0, 27, 0, 3});
  CHECK(corners_at(model, 99) == corners_at(model, 4));
  CHECK(corners_at(model, -1) == corners(model.merged()));
}

TEST_CASE("Morph targets and then a skin deform a glTF mesh", "[io]") {
  GltfFile file;
  file.json["nodes"] = Json::parse(
      R"([{"children": [1, 2, 3]}, {"mesh": 0, "skin": 0, "translation": [99, 0, 0]}, {}, {"translation": [0, 2, 0]}])");
  const std::size_t binds = file.add("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                              1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1});
  file.json["skins"][0] = {{"joints", {2, 3}}, {"inverseBindMatrices", binds}};
  const Json influences{{"JOINTS_0", file.add<std::uint8_t>("VEC4", {0, 0, 0, 0, 0, 1, 0, 0, 1, 9, 9, 9})},
                        {"WEIGHTS_0", file.add("VEC4", {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0})}};
  file.primitive()["attributes"].update(influences);
  const std::size_t target = file.add("VEC3", {4, 0, 0, 0, 0, 0, 0, 0, 0});
  file.primitive()["targets"][0]["POSITION"] = target;
  file.json["meshes"][0]["weights"] = {0.25};
  file.animate(3, "translation", {0, 1}, {0, 2, 0, 0, 2, 8});
  file.animate(1, "weights", {0, 1}, {0, 1});
  CHECK(corners(file.model().merged()) == Json{2, 0, 0, 0, 1, 0, 0, 0, 1});
  CHECK(corners_at(file.model(), 0.5) == Json{3, 0, 0, 0, 1, 2, 0, 0, 5});
}

TEST_CASE("A faulty glTF file is refused with the place and the cause", "[io]") {
  const auto [place, value, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"/asset/version", R"("1.0")", "only glTF 2"},
      {"/extensionsRequired", R"(["ACME_nurbs"])", "the extension \"ACME_nurbs\""},
      {"/nodes/0/mesh", R"("0")", "nodes[0].mesh: expected a whole number"},
      {"/nodes/0/mesh", "7", "not number 7"},
      {"/nodes/0/scale", "[1, 2]", "nodes[0].scale: expected 3 numbers"},
      {"/nodes/0/scale", "[1, 2, 1e300]", "nodes[0]: its place"},
      {"/nodes/0/extensions/KHR_node_visibility/visible", "0",
       "KHR_node_visibility.visible: expected a flag"},
      {"/nodes/0/children", "[0]", "its own ancestor"},
      {"/scenes/0/nodes", "[]", "no triangles or points"},
      {"/meshes/0/primitives/0", "{}", "expected \"attributes\""},
      {"/meshes/0/primitives/0/indices", "1", "accessors[1]: there is no number 3 among the 3 vertices"},
      {"/accessors/0/count", "4", "accessors[0]: its 4 elements run past"},
      {"/accessors/0/count", "2", "not three to a triangle"},
      {"/accessors/0/count", "4000000000", "too many"},
      {"/accessors/0/type", R"("VEC2")", "3 numbers"},
      {"/bufferViews/0/byteOffset", "8", "past the end of its buffer"},
      {"/buffers/0/byteLength", "999", "truncated"},
  }));
  GltfFile file = triangle_file();
  file.add<std::uint8_t>("SCALAR", {0, 1, 3});
  file.json[Json::json_pointer(place)] = Json::parse(value);
  CHECK_THROWS_WITH(mesh_in(file.glb(), "bad.glb"), says("bad.glb: ") && says(cause));
}

TEST_CASE("No glTF file that is cut short is read", "[io]") {
  const std::string file = triangle_file().glb();
  for (std::size_t size = 0; size < file.size(); size += 3) {
    REQUIRE_THROWS_AS(mesh_in(file.substr(0, size)), Error);
  }
  CHECK_THROWS_WITH(mesh_in("{\n\"asset\": {\n\"version\""), says("line 3"));
}

}  // namespace voxhood::test
