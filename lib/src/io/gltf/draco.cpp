#include "io/gltf/draco.hpp"

#include <algorithm>
#include <utility>

#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

#ifdef VOXHOOD_WITH_DRACO
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#endif

namespace voxhood::detail::gltf {
namespace {

#ifdef VOXHOOD_WITH_DRACO

// A regular grid takes next to no bits, so the bytes only bound the elements beyond this allowance.
constexpr std::uint64_t kDracoAllowance = 1U << 22;
constexpr std::uint64_t kMaxDracoElementsPerByte = 1024;

/// The larger of the counts of triangles and vertices in the header. Draco allocates for them unchecked.
std::uint32_t claimed_elements(draco::DecoderBuffer buffer) {
  const auto require = [](bool holds) {
    if (!holds) throw Error("the header of its Draco data is damaged");
  };
  draco::DracoHeader header{};
  require(draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok());
  if (header.version_major < 2) throw Error("its Draco data is older than glTF allows; export it again");
  if ((header.flags & METADATA_FLAG_MASK) != 0) {
    draco::GeometryMetadata metadata;
    require(draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata));
  }
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  const bool is_cloud = header.encoder_type == draco::POINT_CLOUD;
  const bool is_edgebreaker = !is_cloud && header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
  if (std::uint8_t traversal = 0; is_edgebreaker) require(buffer.Decode(&traversal));
  if (is_cloud) {
    require(buffer.Decode(&first));
  } else if (header.version_minor < 2 && !is_edgebreaker) {
    require(buffer.Decode(&first) && buffer.Decode(&second));
  } else {
    // Before version 2.2, a count of new vertices comes first.
    if (header.version_minor < 2) require(draco::DecodeVarint(&first, &buffer));
    require(draco::DecodeVarint(&first, &buffer) && draco::DecodeVarint(&second, &buffer));
  }
  return std::max(first, second);
}

template <class Geometry>
std::unique_ptr<Geometry> value_of(draco::StatusOr<std::unique_ptr<Geometry>> result) {
  if (!result.ok()) throw Error("its Draco data cannot be decoded: " + result.status().error_msg_string());
  return std::move(result).value();
}

int component_type_of(draco::DataType type) {
  // clang-format off
  switch (type) {
    case draco::DT_INT8: return TINYGLTF_COMPONENT_TYPE_BYTE;
    case draco::DT_UINT8: return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
    case draco::DT_INT16: return TINYGLTF_COMPONENT_TYPE_SHORT;
    case draco::DT_UINT16: return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
    case draco::DT_INT32: return TINYGLTF_COMPONENT_TYPE_INT;
    case draco::DT_UINT32: return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    case draco::DT_FLOAT32: return TINYGLTF_COMPONENT_TYPE_FLOAT;
    default: throw Error("its Draco data has a component type that is not one of glTF's");
  }
  // clang-format on
}

/// The count and the component type are Draco's own, since exporters often declare those from before
/// compression.
int add_attribute(Document& document, const draco::PointCloud& points, std::uint32_t id, int declared) {
  tinygltf::Accessor accessor = at(document.model.accessors, declared);
  const draco::PointAttribute* const attribute = points.GetAttributeByUniqueId(id);
  const int width = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type));
  if (attribute == nullptr || std::cmp_not_equal(attribute->num_components(), width)) {
    throw Error("its Draco data has no attribute " + std::to_string(id) + " of " + std::to_string(width) +
                " numbers");
  }
  accessor.componentType = component_type_of(attribute->data_type());
  accessor.count = points.num_points();
  const auto stride = static_cast<std::size_t>(attribute->byte_stride());
  std::string bytes(accessor.count * stride, '\0');
  for (draco::PointIndex point(0); point < points.num_points(); ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(point);
    if (value.value() >= attribute->size()) throw Error("a vertex lacks a value in its Draco data");
    attribute->GetValue(value, &bytes[point.value() * stride]);
  }
  return document.add_accessor(std::move(accessor), std::move(bytes));
}

int add_indices(Document& document, const draco::Mesh& mesh) {
  tinygltf::Accessor accessor;
  accessor.type = TINYGLTF_TYPE_SCALAR;
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.count = std::size_t{3} * mesh.num_faces();
  std::string bytes;
  bytes.reserve(accessor.count * sizeof(std::uint32_t));
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) bytes += bytes_of(corner.value());
  }
  return document.add_accessor(std::move(accessor), std::move(bytes));
}

bool is_read(std::string_view attribute) {
  return std::ranges::any_of(std::array{"POSITION", "COLOR_0", "TEXCOORD_", "JOINTS_", "WEIGHTS_"},
                             [&](const char* start) { return attribute.starts_with(start); });
}

void replace_accessors(Document& document, const Json& extension, tinygltf::Primitive& primitive) {
  const std::string_view bytes = document.view_bytes(extension.at("bufferView").get<int>());
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  check_limit(claimed_elements(buffer),
              std::min(kMaxFileTriangles, kDracoAllowance + kMaxDracoElementsPerByte * bytes.size()),
              "triangles or vertices in " + std::to_string(bytes.size()) + " bytes of Draco data");
  std::unique_ptr<draco::PointCloud> points;
  if (primitive.mode == TINYGLTF_MODE_POINTS) {
    points = value_of(draco::Decoder().DecodePointCloudFromBuffer(&buffer));
  } else {
    std::unique_ptr<draco::Mesh> mesh = value_of(draco::Decoder().DecodeMeshFromBuffer(&buffer));
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.indices = add_indices(document, *mesh);
    points = std::move(mesh);
  }
  const Json& ids = extension.at("attributes");
  if (!ids.contains("POSITION")) throw Error("its Draco data has no POSITION");
  for (auto& [name, accessor] : primitive.attributes) {
    if (is_read(name) && ids.contains(name)) {
      accessor = add_attribute(document, *points, ids[name].get<std::uint32_t>(), accessor);
    }
  }
}

#else

void replace_accessors(Document& /*document*/, const Json& /*extension*/,
                       tinygltf::Primitive& /*primitive*/) {
  throw Error(
      "it has Draco compression, which this build of voxhood cannot read; install Draco (libdraco-dev) and "
      "build "
      "it again, or export the file uncompressed");
}

#endif

}  // namespace

void decode_draco(Document& document, int mesh, int primitive) {
  const std::string name = "KHR_draco_mesh_compression";
  const Json& extension = part_of(at(at(document.geometry.at("meshes"), mesh).at("primitives"), primitive),
                                  "/extensions/" + name);
  if (extension.empty()) return;
  tinygltf::Primitive& own = at(at(document.model.meshes, mesh).primitives, primitive);
  const Json& required = part_of(document.geometry, "/extensionsRequired");
  const bool has_fallback = at(document.model.accessors, own.attributes.at("POSITION")).bufferView >= 0 &&
                            std::find(required.begin(), required.end(), name) == required.end();
  if (has_fallback) return;
  try {
    replace_accessors(document, extension, own);
  } catch (const Error& error) {
    refuse(place_of("meshes", mesh) + ".primitives", primitive, error.what());
  }
}

}  // namespace voxhood::detail::gltf
