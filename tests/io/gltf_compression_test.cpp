// A compressed file must read as its uncompressed twin does.
#include <cstdlib>
#include <cstring>
#include <random>

#include "support/catch.hpp"
#include "support/environment.hpp"
#include "support/gltf_file.hpp"

#ifdef VOXHOOD_WITH_DRACO
#include <draco/compression/encode.h>
#endif
#ifdef VOXHOOD_WITH_MESHOPT
#include <meshoptimizer.h>
#endif

namespace voxhood::test {
namespace {

using Json = nlohmann::json;

constexpr const char* kDraco = "KHR_draco_mesh_compression";

/// A bumpy sheet with colours, a skin of two joints and a morph target, which are animated. All its numbers
/// are floats, but for the indices and the joints.
GltfFile animated_sheet(int side, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto share = [&] { return static_cast<float>(random() % 17) / 16; };
  std::map<std::string, std::vector<float>> lists;
  std::vector<std::uint8_t> joints;
  std::vector<std::uint16_t> indices;
  const auto append = [&](const char* name, std::initializer_list<float> values) {
    lists[name].insert(lists[name].end(), values);
  };
  for (int vertex = 0; vertex < side * side; ++vertex) {
    const auto [y, x] = std::div(vertex, side);
    const float weight = share();
    append("POSITION", {static_cast<float>(x), static_cast<float>(y), share()});
    append("COLOR_0", {share(), share(), share()});
    append("WEIGHTS_0", {weight, 1 - weight, 0, 0});
    append("target", {0, 0, share()});
    joints.insert(joints.end(), {static_cast<std::uint8_t>(vertex % 2), 1, 0, 0});
    if (x == side - 1 || y == side - 1) continue;
    for (const int step : {0, 1, side, side, 1, side + 1}) {
      indices.push_back(static_cast<std::uint16_t>(vertex + step));
    }
  }
  GltfFile file;
  Json primitive{{"indices", file.add("SCALAR", indices)},
                 {"attributes",
                  {{"POSITION", file.add("VEC3", lists["POSITION"])},
                   {"COLOR_0", file.add("VEC3", lists["COLOR_0"])},
                   {"JOINTS_0", file.add("VEC4", joints)},
                   {"WEIGHTS_0", file.add("VEC4", lists["WEIGHTS_0"])}}}};
  primitive["targets"][0]["POSITION"] = file.add("VEC3", lists["target"]);
  file.primitive() = primitive;
  file.json["nodes"] = Json::parse(R"([{"mesh": 0, "skin": 0, "children": [1, 2]}, {}, {}])");
  file.json["skins"][0]["joints"] = {1, 2};
  file.animate(0, "weights", {0, 1}, {0, 1});
  file.animate(2, "translation", {0, 1}, {0, 0, 0, 8, 0, 16});
  return file;
}

std::string_view bytes_of_view(const GltfFile& file, std::size_t view) {
  const Json& range = file.json["bufferViews"][view];
  return std::string_view(file.buffer)
      .substr(range["byteOffset"].get<std::size_t>(), range["byteLength"].get<std::size_t>());
}

/// The corners' places and colours halfway through the animation. Both codecs may reorder and turn triangles.
std::vector<std::array<std::array<double, 6>, 3>> posed_triangles(const GltfFile& file) {
  io::Model model = file.model();
  model.pose(0.5);
  const io::Mesh mesh = model.merged();
  std::vector<std::array<std::array<double, 6>, 3>> triangles(mesh.indices.size() / 3);
  for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
    const Double3 place = mesh.vertices.at(mesh.indices[corner]);
    const Color color = mesh.colors.at(mesh.indices[corner]);
    triangles[corner / 3][corner % 3] = {place.x,         place.y,           place.z,
                                         1.0 * color.red, 1.0 * color.green, 1.0 * color.blue};
  }
  for (auto& triangle : triangles) std::ranges::rotate(triangle, std::ranges::min_element(triangle));
  std::ranges::sort(triangles);
  return triangles;
}

#ifdef VOXHOOD_WITH_DRACO

/// Compresses the sheet without loss. Its accessors keep their buffer views, as a fallback.
GltfFile with_draco(GltfFile file, int method) {
  draco::Mesh mesh;
  const Json attributes = file.primitive()["attributes"];
  const auto count =
      file.json["accessors"][attributes["POSITION"].get<std::size_t>()]["count"].get<std::uint32_t>();
  mesh.set_num_points(count);
  const std::string_view index_bytes = bytes_of_view(file, file.primitive()["indices"].get<std::size_t>());
  for (std::array<std::uint16_t, 3> face{}; mesh.num_faces() < index_bytes.size() / sizeof face;) {
    std::memcpy(face.data(), &index_bytes[mesh.num_faces() * sizeof face], sizeof face);
    mesh.AddFace({draco::PointIndex(face[0]), draco::PointIndex(face[1]), draco::PointIndex(face[2])});
  }
  Json extension;
  for (const auto& item : attributes.items()) {
    const std::string_view bytes = bytes_of_view(file, item.value().get<std::size_t>());
    const auto stride = static_cast<std::int64_t>(bytes.size() / count);
    draco::GeometryAttribute attribute;
    attribute.Init(
        item.key() == "POSITION" ? draco::GeometryAttribute::POSITION : draco::GeometryAttribute::GENERIC,
        nullptr, stride == 12 ? 3 : 4, stride == 4 ? draco::DT_UINT8 : draco::DT_FLOAT32, false, stride, 0);
    const int id = mesh.AddAttribute(attribute, true, count);
    mesh.attribute(id)->buffer()->Write(0, bytes.data(), bytes.size());
    extension["attributes"][item.key()] = id;
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  draco::EncoderBuffer buffer;
  const bool is_cloud = file.primitive().value("mode", 4) == 0;
  REQUIRE(
      (is_cloud ? encoder.EncodePointCloudToBuffer(mesh, &buffer) : encoder.EncodeMeshToBuffer(mesh, &buffer))
          .ok());
  extension["bufferView"] = file.add_view({buffer.data(), buffer.size()});
  file.primitive()["extensions"][kDraco] = extension;
  return file;
}

GltfFile without_draco_fallback(GltfFile file) {
  file.json["extensionsRequired"] = {kDraco};
  for (const Json& accessor : file.primitive()["attributes"]) {
    file.json["accessors"][accessor.get<std::size_t>()].erase("bufferView");
  }
  file.json["accessors"][file.primitive()["indices"].get<std::size_t>()].erase("bufferView");
  return file;
}

#endif
#ifdef VOXHOOD_WITH_MESHOPT

/// Stores the bytes in place of a view's own, which moves to a fallback buffer without data.
void meshopt_view(GltfFile& file, const std::string& extension, std::size_t view, std::string_view bytes,
                  std::size_t stride, const std::string& mode, const std::string& filter = "NONE") {
  const std::size_t count = bytes.size() / stride;
  std::vector<unsigned char> packed(1024 + 4 * bytes.size());
  if (mode == "ATTRIBUTES") {
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), bytes.data(), count, stride));
  } else {
    std::vector<unsigned int> indices(count);
    for (std::size_t index = 0; index < count; ++index) {
      std::memcpy(&indices[index], &bytes[index * stride], stride);
    }
    packed.resize(mode == "TRIANGLES"
                      ? meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(), count)
                      : meshopt_encodeIndexSequence(packed.data(), packed.size(), indices.data(), count));
  }
  const std::size_t packed_view = file.add_view(std::string(packed.begin(), packed.end()));
  Json object = file.json["bufferViews"][packed_view];
  object.update({{"byteStride", stride}, {"count", count}, {"mode", mode}, {"filter", filter}});
  file.json["bufferViews"][view].update({{"buffer", 1}, {"extensions", {{extension, object}}}});
  file.json["buffers"][1] = {{"byteLength", 1 << 20}, {"extensions", {{extension, {{"fallback", true}}}}}};
  file.json["extensionsRequired"] = {extension};
}

GltfFile with_meshopt(const GltfFile& twin, const std::string& extension, const std::string& index_mode) {
  GltfFile file = twin;
  for (std::size_t view = 0; view < twin.json["accessors"].size(); ++view) {
    const std::string_view bytes = bytes_of_view(twin, view);
    const std::size_t stride = bytes.size() / twin.json["accessors"][view]["count"].get<std::size_t>();
    meshopt_view(file, extension, view, bytes, stride, stride == 2 ? index_mode : "ATTRIBUTES");
  }
  return file;
}

#endif

}  // namespace

TEST_CASE("A compressed glTF file with an uncompressed fallback needs no decoder", "[io]") {
  const GltfFile twin = animated_sheet(2, 0);
  GltfFile file = twin;
  file.primitive()["extensions"][kDraco] = {{"bufferView", 0}, {"attributes", {{"POSITION", 0}}}};
  file.json["bufferViews"][1]["extensions"]["EXT_meshopt_compression"] = {
      {"buffer", 0},
      {"byteLength", bytes_of_view(twin, 0).size()},
      {"byteStride", 2},
      {"count", 6},
      {"mode", "TRIANGLES"}};
  CHECK(posed_triangles(file) == posed_triangles(twin));

  // The compressed data is junk, so these messages come with a decoder and without.
  file.json["buffers"][1]["byteLength"] = 99;
  file.json["bufferViews"][1]["buffer"] = 1;
  CHECK_THROWS_WITH(file.model(), says("bufferViews[1]: ") && says("meshopt"));
  file.json["extensionsRequired"] = {kDraco};
  CHECK_THROWS_WITH(file.model(), says("meshes[0].primitives[0]: ") && says("Draco"));
}

#ifdef VOXHOOD_WITH_DRACO

TEST_CASE("Draco keeps a glTF mesh's triangles, colours, skin and morph targets", "[io][property]") {
  for (std::uint32_t seed = 0; seed < cases(4); ++seed) {
    CAPTURE(seed);
    GltfFile twin = animated_sheet(2 + static_cast<int>(seed % 4 * 6), seed);
    REQUIRE(posed_triangles(without_draco_fallback(with_draco(twin, draco::MESH_SEQUENTIAL_ENCODING))) ==
            posed_triangles(twin));

    // Edgebreaker reorders the vertices, and exporters may then declare a stale count.
    twin.primitive().erase("targets");
    GltfFile file = without_draco_fallback(with_draco(twin, draco::MESH_EDGEBREAKER_ENCODING));
    file.json["accessors"][2]["count"] = 3;
    REQUIRE(posed_triangles(file) == posed_triangles(twin));
  }
}

TEST_CASE("Draco keeps a glTF point cloud", "[io]") {
  GltfFile twin = animated_sheet(3, 0);
  twin.primitive()["mode"] = 0;
  const io::Mesh cloud =
      without_draco_fallback(with_draco(twin, draco::POINT_CLOUD_SEQUENTIAL_ENCODING)).model().merged();
  CHECK(cloud.vertices == twin.model().merged().vertices);
  CHECK(cloud.colors == twin.model().merged().colors);
}

TEST_CASE("Faulty Draco data is refused with the cause", "[io]") {
  GltfFile file = without_draco_fallback(with_draco(animated_sheet(3, 0), draco::MESH_SEQUENTIAL_ENCODING));
  const auto fault = [&](const std::string& place, const Json& value) {
    GltfFile faulty = file;
    faulty.primitive()["extensions"][kDraco][Json::json_pointer(place)] = value;
    return faulty.model();
  };
  CHECK_THROWS_WITH(fault("/attributes/COLOR_0", 77), says("no attribute 77 of 3 numbers"));
  CHECK_THROWS_WITH(fault("/attributes", Json::object()), says("no POSITION"));
  const std::string whole(bytes_of_view(file, file.json["bufferViews"].size() - 1));
  CHECK_THROWS_WITH(fault("/bufferView", file.add_view(whole.substr(0, 99))), says("cannot be decoded"));
  CHECK_THROWS_WITH(fault("/bufferView", file.add_view(whole.substr(0, 11) + "\x01\xff\xff\xff\x7f")),
                    says("too many"));
}

#endif
#ifdef VOXHOOD_WITH_MESHOPT

TEST_CASE("meshopt keeps a glTF mesh's triangles, colours, skin, morph targets and animation",
          "[io][property]") {
  const std::string extension = GENERATE("EXT_meshopt_compression", "KHR_meshopt_compression");
  for (std::uint32_t seed = 0; seed < cases(4); ++seed) {
    CAPTURE(seed);
    const GltfFile twin = animated_sheet(2 + static_cast<int>(seed % 4 * 6), seed);
    GltfFile file = with_meshopt(twin, extension, seed % 2 == 0 ? "TRIANGLES" : "INDICES");
    if (seed % 3 == 0) file.json["buffers"][1]["uri"] = "absent.fallback.bin";
    REQUIRE(posed_triangles(file) == posed_triangles(twin));
  }
}

TEST_CASE("meshopt's filters are undone", "[io]") {
  GltfFile file;
  file.json["nodes"][0]["mesh"] = 0;
  const std::string extension = "EXT_meshopt_compression";
  const auto add_filtered = [&](const char* type, const std::string& bytes, const char* filter) {
    const std::size_t accessor =
        file.add<std::int16_t>(type, std::vector<std::int16_t>(type[3] == '4' ? 4 : 3));
    file.json["accessors"][accessor].update({{"componentType", 5122}, {"normalized", true}});
    meshopt_view(file, extension, file.json["bufferViews"].size() - 1, bytes, 8, "ATTRIBUTES", filter);
    return accessor;
  };
  // By the specification: 3 * 2^-1 and 1 * 2^2; a half turn about z; and the unit vector along z.
  meshopt_view(file, extension, 0, little_endian(0xff000003U, 0, 0, 0, 0x02000001, 0, 0, 0, 1), 12,
               "ATTRIBUTES", "EXPONENTIAL");
  const Json attributes{
      {"ROTATION", add_filtered("VEC4", little_endian(0, short{0}, short{0x7ffe}), "QUATERNION")},
      {"TRANSLATION", add_filtered("VEC3", little_endian(0, short{0x7fff}, short{0}), "OCTAHEDRAL")}};
  file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = attributes;
  CHECK(file.model().merged().vertices == std::vector<Double3>{{-1.5, 0, 1}, {0, -4, 1}, {0, 0, 2}});
}

TEST_CASE("Faulty meshopt data is refused with the cause", "[io]") {
  const auto [key, value, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"mode", R"("TRIANGLES")", "no mode \"TRIANGLES\" for 4 elements of 12 bytes"},
      {"byteStride", "0", "no mode \"ATTRIBUTES\""},
      {"filter", R"("QUATERNION")", "no filter \"QUATERNION\""},
      {"count", "1000000000", "cannot hold 1000000000 elements"},
      {"byteLength", "9", "damaged"},
      {"byteOffset", "5000000000", "past the end of its buffer"},
  }));
  GltfFile file = with_meshopt(animated_sheet(2, 0), "EXT_meshopt_compression", "TRIANGLES");
  file.json["bufferViews"][2]["extensions"]["EXT_meshopt_compression"][key] = Json::parse(value);
  CHECK_THROWS_WITH(file.model(), says("bufferViews[2]: ") && says(cause));
}

#endif

}  // namespace voxhood::test
