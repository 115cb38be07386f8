#include "io/gltf/shape.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <numeric>
#include <span>

#include "io/gltf/accessors.hpp"
#include "io/gltf/appearance.hpp"
#include "io/gltf/draco.hpp"
#include "io/limits.hpp"
#include "io/loose_colors.hpp"

namespace voxhood::detail::gltf {
namespace {

using Attributes = std::map<std::string, int>;

int accessor_of(const Attributes& attributes, const std::string& name) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? -1 : found->second;
}

bool is_taken(const tinygltf::Primitive& primitive, bool of_points) {
  if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
    throw Error("a primitive has the unknown mode " + std::to_string(primitive.mode));
  }
  return primitive.attributes.contains("POSITION") &&
         (of_points ? primitive.mode == TINYGLTF_MODE_POINTS : primitive.mode >= TINYGLTF_MODE_TRIANGLES);
}

std::uint8_t srgb_of(double linear) {
  return byte_of_share(linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

bool are_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

void drop_points_not_finite(Shape& shape) {
  constexpr std::uint32_t kDropped = UINT32_MAX;
  io::Mesh& cloud = shape.mesh;
  std::vector<std::uint32_t> new_numbers(cloud.vertices.size(), kDropped);
  std::uint32_t kept = 0;
  for (std::size_t point = 0; point < new_numbers.size(); ++point) {
    const Double3 place = cloud.vertices[point];
    if (!are_finite(std::array{place.x, place.y, place.z})) continue;
    cloud.vertices[kept] = place;
    if (!cloud.colors.empty()) cloud.colors[kept] = cloud.colors[point];
    new_numbers[point] = kept++;
  }
  shape.skipped.points = new_numbers.size() - kept;
  cloud.vertices.resize(kept);
  if (!cloud.colors.empty()) cloud.colors.resize(kept);
  const auto renumber = [&](auto& list) {
    for (auto& element : list) element.vertex = new_numbers[element.vertex];
    std::erase_if(list, [](const auto& element) { return element.vertex == kDropped; });
  };
  renumber(shape.influences);
  renumber(shape.offsets);
}

/// Appends one primitive to a shape.
class Joiner {
 public:
  Joiner(const Document& document, const tinygltf::Primitive& primitive, Shape& shape)
      : document_(&document),
        primitive_(&primitive),
        shape_(&shape),
        first_(static_cast<std::uint32_t>(shape.mesh.vertices.size())) {}

  void add() {
    const bool is_cloud = primitive_->mode == TINYGLTF_MODE_POINTS;
    const int positions = attribute("POSITION");
    count_ = static_cast<std::uint32_t>(at(document_->model.accessors, positions).count);
    const std::vector<double> xyz = is_cloud ? read_any_numbers(*document_, positions, 3, count_)
                                             : read_accessor(*document_, positions, 3);
    for (std::size_t x = 0; x < xyz.size(); x += 3) {
      shape_->mesh.vertices.emplace_back(xyz[x], xyz[x + 1], xyz[x + 2]);
    }
    if (!is_cloud) add_triangles();
    add_colors();
    add_influences();
    add_offsets();
  }

 private:
  [[nodiscard]] int attribute(const std::string& name) const {
    return accessor_of(primitive_->attributes, name);
  }

  void add_triangles() {
    std::vector<std::uint32_t> corners(count_);
    std::iota(corners.begin(), corners.end(), 0U);
    if (primitive_->indices >= 0) {
      corners = read_indices(*document_, primitive_->indices, 1, count_, "vertices");
    }
    const bool is_list = primitive_->mode == TINYGLTF_MODE_TRIANGLES;
    if (is_list && corners.size() % 3 != 0) {
      throw Error(std::to_string(corners.size()) + " corners are not three to a triangle");
    }
    for (std::size_t last = 2; last < corners.size(); last += is_list ? 3 : 1) {
      std::array triangle{corners[last - 2], corners[last - 1], corners[last]};
      if (primitive_->mode == TINYGLTF_MODE_TRIANGLE_FAN) triangle[0] = corners[0];
      if (primitive_->mode == TINYGLTF_MODE_TRIANGLE_STRIP && last % 2 == 1) {
        std::swap(triangle[0], triangle[1]);
      }
      // Repeated corners only join one strip to the next.
      if (!is_list &&
          (triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0])) {
        continue;
      }
      for (const std::uint32_t corner : triangle) shape_->mesh.indices.push_back(first_ + corner);
    }
  }

  void add_colors() {
    std::vector<double> base(4, 1);
    if (primitive_->material >= 0) {
      base = at(document_->model.materials, primitive_->material).pbrMetallicRoughness.baseColorFactor;
    }
    const int accessor = attribute("COLOR_0");
    if (accessor < 0 && base == std::vector<double>(4, 1)) return;
    const std::size_t width =
        accessor >= 0 && at(document_->model.accessors, accessor).type == TINYGLTF_TYPE_VEC3 ? 3 : 4;
    const std::vector<double> own =
        accessor < 0 ? std::vector<double>() : read_any_numbers(*document_, accessor, width, count_);
    shape_->mesh.colors.resize(first_, kWhite);
    for (std::size_t vertex = 0; vertex < count_; ++vertex) {
      const bool has_own = !own.empty() && are_finite({&own[vertex * width], width});
      if (!own.empty() && !has_own) ++shape_->skipped.colors;
      const auto part = [&](std::size_t number) {
        return base.at(number) * (has_own && number < width ? own[vertex * width + number] : 1);
      };
      shape_->mesh.colors.push_back(
          {srgb_of(part(0)), srgb_of(part(1)), srgb_of(part(2)), byte_of_share(part(3))});
    }
  }

  void add_influences() {
    for (int set = 0;; ++set) {
      const int joint_accessor = attribute("JOINTS_" + std::to_string(set));
      const int weight_accessor = attribute("WEIGHTS_" + std::to_string(set));
      if (joint_accessor < 0 || weight_accessor < 0) return;
      const std::vector<std::uint32_t> joints =
          read_indices(*document_, joint_accessor, 4, 1U << 31, "joints");
      const std::vector<double> weights = read_accessor(*document_, weight_accessor, 4, count_);
      if (joints.size() != weights.size()) {
        refuse("accessors", joint_accessor, "expected as many joints as weights");
      }
      for (std::size_t index = 0; index < weights.size(); ++index) {
        if (weights[index] > 0) {
          shape_->influences.push_back(
              {first_ + static_cast<std::uint32_t>(index / 4), joints[index], weights[index]});
        }
      }
    }
  }

  void add_offsets() {
    for (std::uint32_t target = 0; target < primitive_->targets.size(); ++target) {
      const int accessor = accessor_of(primitive_->targets[target], "POSITION");
      if (accessor < 0) continue;
      const std::vector<double> xyz = read_accessor(*document_, accessor, 3, count_);
      for (std::uint32_t vertex = 0; vertex < count_; ++vertex) {
        const glm::dvec3 by = glm::make_vec3(&xyz[std::size_t{3} * vertex]);
        if (by != glm::dvec3(0)) shape_->offsets.push_back({first_ + vertex, target, by});
      }
      check_limit(shape_->offsets.size(), kMaxFileTriangles, "offsets of morph targets");
    }
  }

  const Document* document_;
  const tinygltf::Primitive* primitive_;
  Shape* shape_;
  std::uint32_t first_;
  std::uint32_t count_ = 0;
};

}  // namespace

Claim claim_of(const Document& document, int mesh, bool of_points) {
  Claim claim;
  for (const tinygltf::Primitive& primitive : at(document.model.meshes, mesh).primitives) {
    if (!is_taken(primitive, of_points)) continue;
    const std::size_t vertices = at(document.model.accessors, primitive.attributes.at("POSITION")).count;
    const std::size_t corners =
        primitive.indices < 0 ? vertices : at(document.model.accessors, primitive.indices).count;
    claim.vertices += vertices;
    if (!of_points) {
      claim.triangles += primitive.mode == TINYGLTF_MODE_TRIANGLES ? (corners + 2) / 3 : corners;
    }
    check_limit(claim.vertices, kMaxFileVertices, "vertices");
    check_limit(claim.triangles, kMaxFileTriangles, "triangles");
  }
  return claim;
}

void decode_primitives(Document& document, int mesh, bool of_points) {
  const std::vector<tinygltf::Primitive>& primitives = at(document.model.meshes, mesh).primitives;
  for (int number = 0; number < std::ssize(primitives); ++number) {
    if (is_taken(at(primitives, number), of_points)) decode_draco(document, mesh, number);
  }
}

Shape read_shape(const Document& document, int mesh, bool of_points, MaterialReader* materials) {
  Shape shape;
  std::optional<AppearanceJoiner> appearance;
  if (materials != nullptr) appearance.emplace(document, *materials, shape.mesh);
  try {
    for (const tinygltf::Primitive& primitive : at(document.model.meshes, mesh).primitives) {
      if (!is_taken(primitive, of_points)) continue;
      const std::size_t first_vertex = shape.mesh.vertices.size();
      Joiner(document, primitive, shape).add();
      if (appearance) shape.skipped.tex_coords += appearance->add(primitive, first_vertex);
    }
  } catch (const Error& error) {
    refuse("meshes", mesh, error.what());
  }
  if (!shape.mesh.colors.empty()) shape.mesh.colors.resize(shape.mesh.vertices.size(), kWhite);
  if (appearance) appearance->finish();
  if (of_points) drop_points_not_finite(shape);
  return shape;
}

}  // namespace voxhood::detail::gltf
