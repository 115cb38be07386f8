// Writes a mesh as binary glTF 2.0: one node with one primitive.
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "io/bytes.hpp"
#include "io/voxel_limits.hpp"
#include "io/writers.hpp"
#include "layers/srgb.hpp"

namespace voxhood::detail {
namespace {

using Json = nlohmann::json;
using GlbVector = std::array<float, 3>;
using GlbColor = std::array<std::uint16_t, 4>;

// glTF takes these numbers from OpenGL.
constexpr int kGlbPoints = 0;
constexpr int kGlbTriangles = 4;
constexpr int kGlbUnsignedShort = 5123;
constexpr int kGlbUnsignedInt = 5125;
constexpr int kGlbFloat = 5126;
constexpr int kGlbVertexBuffer = 34962;
constexpr int kGlbIndexBuffer = 34963;

/// glTF's positions are floats, so they count from the middle of the mesh's bounds, where its node is.
class GlbFrame {
 public:
  explicit GlbFrame(std::span<const Double3> vertices) : low_(vertices[0]), high_(vertices[0]) {
    for (const auto& [x, y, z] : vertices) {
      low_ = {std::min(low_.x, x), std::min(low_.y, y), std::min(low_.z, z)};
      high_ = {std::max(high_.x, x), std::max(high_.y, y), std::max(high_.z, z)};
    }
    if (std::max({high_.x - low_.x, high_.y - low_.y, high_.z - low_.z}) >
        std::numeric_limits<float>::max()) {
      throw Error("the mesh is too wide for glTF's single precision; use .ply");
    }
    middle_ = {low_.x / 2 + high_.x / 2, low_.y / 2 + high_.y / 2, low_.z / 2 + high_.z / 2};
  }

  [[nodiscard]] const std::array<double, 3>& middle() const { return middle_; }
  [[nodiscard]] GlbVector low() const { return position_of(low_); }
  [[nodiscard]] GlbVector high() const { return position_of(high_); }

  [[nodiscard]] GlbVector position_of(Double3 vertex) const {
    return {static_cast<float>(vertex.x - middle_[0]), static_cast<float>(vertex.y - middle_[1]),
            static_cast<float>(vertex.z - middle_[2])};
  }

 private:
  Double3 low_;
  Double3 high_;
  std::array<double, 3> middle_{};
};

GlbVector unit_normal(Float3 normal) {
  // Each standard library rounds std::hypot in its own way. In doubles, the squares are exact.
  const auto square = [](double value) { return value * value; };
  const auto length = static_cast<float>(std::sqrt(square(normal.x) + square(normal.y) + square(normal.z)));
  if (!std::isnormal(length)) {
    throw Error("the mesh has a normal that is zero or not finite, which glTF forbids");
  }
  return {normal.x / length, normal.y / length, normal.z / length};
}

/// glTF's colours are linear. With 16 bits, the darkest sRGB bytes stay apart.
GlbColor linear_color(Color color) {
  const auto light = [](std::uint8_t srgb) { return static_cast<std::uint16_t>(light_of(srgb)); };
  return {light(color.red), light(color.green), light(color.blue),
          static_cast<std::uint16_t>(257 * color.alpha)};
}

/// Describes the mesh's arrays, which lie one after another: positions, normals, colours and indices.
/// Returns their size in bytes.
std::uint64_t describe_mesh(const ExtractedMesh& mesh, const GlbFrame& frame, Json& document) {
  std::uint64_t bytes = 0;
  const auto add_array = [&](const char* type, int component, std::size_t count, std::size_t element_bytes) {
    const std::size_t number = document["accessors"].size();
    document["accessors"].push_back(
        {{"bufferView", number}, {"type", type}, {"componentType", component}, {"count", count}});
    document["bufferViews"].push_back(
        {{"buffer", 0},
         {"byteOffset", bytes},
         {"byteLength", count * element_bytes},
         {"target", component == kGlbUnsignedInt ? kGlbIndexBuffer : kGlbVertexBuffer}});
    bytes += count * element_bytes;
    return number;
  };
  Json primitive{{"material", 0}, {"mode", mesh.indices.empty() ? kGlbPoints : kGlbTriangles}};
  primitive["attributes"]["POSITION"] = add_array("VEC3", kGlbFloat, mesh.vertices.size(), sizeof(GlbVector));
  document["accessors"].back().update({{"min", frame.low()}, {"max", frame.high()}});
  if (!mesh.normals.empty()) {
    primitive["attributes"]["NORMAL"] = add_array("VEC3", kGlbFloat, mesh.normals.size(), sizeof(GlbVector));
  }
  if (!mesh.colors.empty()) {
    primitive["attributes"]["COLOR_0"] =
        add_array("VEC4", kGlbUnsignedShort, mesh.colors.size(), sizeof(GlbColor));
    document["accessors"].back()["normalized"] = true;
  }
  if (!mesh.indices.empty()) {
    primitive["indices"] = add_array("SCALAR", kGlbUnsignedInt, mesh.indices.size(), sizeof(std::uint32_t));
  }
  document["buffers"][0]["byteLength"] = bytes;
  document["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = 0;
  document["meshes"][0]["primitives"][0] = primitive;
  document["nodes"][0] = {{"mesh", 0}, {"translation", frame.middle()}};
  return bytes;
}

/// All that comes before the arrays.
void put_glb_start(const Json& document, std::uint64_t array_bytes, Output& output) {
  std::string text = document.dump();
  text.resize(divide_up<std::size_t>(text.size(), 4) * 4, ' ');
  const std::uint64_t bytes = 20 + text.size() + (array_bytes == 0 ? 0 : 8 + array_bytes);
  check_limit(bytes, kMaxGlbBytes, "bytes", " in this format; use .ply or larger voxels");
  const auto word = [](std::uint64_t number) {
    return std::string(bytes_of(static_cast<std::uint32_t>(number)));
  };
  output.put("glTF", word(2), word(bytes), word(text.size()), "JSON", text);
  if (array_bytes != 0) output.put(word(array_bytes), "BIN", '\0');
}

}  // namespace

void write_glb(const ExtractedMesh& mesh, WriteJob& job) {
  Json document = Json::parse(
      R"({"asset": {"version": "2.0", "generator": "voxhood"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{}]})");
  if (mesh.vertices.empty()) {
    put_glb_start(document, 0, job.output);
    return;
  }
  const GlbFrame frame(mesh.vertices);
  const std::uint64_t bytes = describe_mesh(mesh, frame, document);
  put_glb_start(document, bytes, job.output);
  std::uint64_t done = 0;
  const auto put = [&](const auto& element) {
    job.output.put(bytes_of(element));
    job.progress.at(done += sizeof element, bytes);
  };
  for (const Double3& vertex : mesh.vertices) put(frame.position_of(vertex));
  for (const Float3& normal : mesh.normals) put(unit_normal(normal));
  for (const Color& color : mesh.colors) put(linear_color(color));
  for (const std::uint32_t index : mesh.indices) put(index);
}

}  // namespace voxhood::detail
