// From a glTF file's nodes to a model.
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "io/gltf/accessors.hpp"
#include "io/gltf/rig.hpp"
#include "io/limits.hpp"
#include "io/parsers.hpp"

namespace voxhood::detail {
namespace gltf {
namespace {

constexpr const char* kInstancing = "EXT_mesh_gpu_instancing";

/// The roots, and then all below them. No node may have two parents.
std::vector<std::size_t> with_descendants(const tinygltf::Model& model, std::vector<std::size_t> nodes) {
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    const std::vector<int>& children = model.nodes[nodes[next]].children;
    nodes.insert(nodes.end(), children.begin(), children.end());
  }
  return nodes;
}

Rig::Node node_of(const tinygltf::Model& model, const tinygltf::Node& node) {
  const bool has_own_weights = !node.weights.empty() || node.mesh < 0;
  Rig::Node result{.parent = {},
                   .properties = {node.translation, node.rotation, node.scale,
                                  has_own_weights ? node.weights : at(model.meshes, node.mesh).weights}};
  if (node.matrix.empty()) return result;
  result.matrix = glm::make_mat4(node.matrix.data());
  if (glm::distance(glm::transpose(result.matrix)[3], glm::dvec4(0, 0, 0, 1)) > 1e-4) {
    refuse("nodes", &node - model.nodes.data(), "its matrix is not affine");
  }
  return result;
}

void read_nodes(const tinygltf::Model& model, Rig& rig) {
  for (const tinygltf::Node& node : model.nodes) rig.nodes.push_back(node_of(model, node));
  for (std::size_t parent = 0; parent < model.nodes.size(); ++parent) {
    for (const int child : model.nodes[parent].children) {
      if (std::exchange(at(rig.nodes, child).parent, parent)) refuse("nodes", child, "it has two parents");
    }
  }
  std::vector<std::size_t> roots;
  for (std::size_t node = 0; node < rig.nodes.size(); ++node) {
    if (!rig.nodes[node].parent) roots.push_back(node);
  }
  rig.parents_first = with_descendants(model, roots);
  if (rig.parents_first.size() != rig.nodes.size()) throw Error("nodes: one is its own ancestor");
}

/// Those with a mesh in the default scene, or else in the first; without scenes, all.
std::vector<std::size_t> shown_nodes(const tinygltf::Model& model, const Rig& rig) {
  std::vector<bool> is_shown(rig.nodes.size(), model.scenes.empty());
  if (!model.scenes.empty()) {
    for (const int root : at(model.scenes, std::max(model.defaultScene, 0)).nodes) {
      is_shown[static_cast<std::size_t>(root)] = true;
    }
  }
  std::vector<std::size_t> shown;
  for (const std::size_t node : rig.parents_first) {
    if (const auto parent = rig.nodes[node].parent; parent && is_shown[*parent]) is_shown[node] = true;
    if (is_shown[node] && model.nodes[node].mesh >= 0) shown.push_back(node);
  }
  std::ranges::sort(shown);
  return shown;
}

std::size_t copy_count(const Document& document, const tinygltf::Node& node) {
  if (!node.extensions.contains(kInstancing)) return 1;
  const tinygltf::Value& attributes = node.extensions.at(kInstancing).Get("attributes");
  if (attributes.Keys().empty()) return 1;
  return at(document.model.accessors, attributes.Get(attributes.Keys().front()).GetNumberAsInt()).count;
}

std::vector<glm::dmat4> copies_of(const Document& document, const tinygltf::Node& node) {
  if (!node.extensions.contains(kInstancing)) return {glm::dmat4(1)};
  const tinygltf::Value& attributes = node.extensions.at(kInstancing).Get("attributes");
  if (attributes.Keys().empty()) return {glm::dmat4(1)};
  const auto accessor_of = [&](const std::string& name) { return attributes.Get(name).GetNumberAsInt(); };
  const std::size_t count = copy_count(document, node);
  std::vector<glm::dmat4> copies(count, glm::dmat4(1));
  std::size_t path = 0;
  for (const auto& [name, width] : {std::pair("TRANSLATION", 3U), {"ROTATION", 4U}, {"SCALE", 3U}}) {
    const std::vector<double> values = attributes.Has(name)
                                           ? read_accessor(document, accessor_of(name), width, count)
                                           : std::vector<double>();
    Rig::Properties properties;
    for (std::size_t copy = 0; copy < values.size() / width; ++copy) {
      properties.at(path).assign(&values[copy * width], &values[copy * width] + width);
      copies[copy] *= Rig::matrix_of(properties);
    }
    ++path;
  }
  return copies;
}

std::vector<Rig::Joint> joints_of(const Document& document, int number, const Shape& shape) {
  const tinygltf::Skin& skin = at(document.model.skins, number);
  std::vector<Rig::Joint> joints;
  joints.reserve(skin.joints.size());
  for (const int node : skin.joints) joints.push_back({static_cast<std::size_t>(node), glm::dmat4(1)});
  if (skin.inverseBindMatrices >= 0) {
    const std::vector<double> values = read_accessor(document, skin.inverseBindMatrices, 16);
    if (values.size() < 16 * joints.size()) refuse("skins", number, "it has fewer matrices than joints");
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
      joints[joint].inverse_bind = glm::make_mat4(&values[16 * joint]);
    }
  }
  for (const Shape::Influence& influence : shape.influences) {
    if (influence.joint >= joints.size()) {
      refuse("skins", number, "a vertex needs joint " + std::to_string(influence.joint) + ", which it lacks");
    }
  }
  return joints;
}

class SceneReader {
 public:
  explicit SceneReader(const Document& document) : document_(&document) {}

  io::Model read() && {
    read_nodes(document_->model, rig_);
    rig_.tracks = read_tracks(*document_);
    const std::vector<std::size_t> shown = shown_nodes(document_->model, rig_);
    is_cloud_ = total_claim(shown).triangles == 0;
    if (is_cloud_) std::ignore = total_claim(shown);
    for (const std::size_t node : shown) add(node);
    if (instances_.empty()) throw Error("its scene has no triangles or points");
    return Rig::model_of(std::move(rig_), std::move(meshes_), std::move(instances_));
  }

 private:
  /// Throws past a limit.
  [[nodiscard]] Claim total_claim(const std::vector<std::size_t>& shown) const {
    Claim total;
    std::uint64_t instances = 0;
    for (const std::size_t number : shown) {
      const tinygltf::Node& node = document_->model.nodes[number];
      const std::size_t copies = copy_count(*document_, node);
      check_limit(instances += copies, kMostFileInstances, "or more instances");
      const Claim own = claim_of(*document_, node.mesh, is_cloud_);
      check_limit(total.vertices += copies * own.vertices, kMostFileVertices, "or more vertices");
      check_limit(total.triangles += copies * own.triangles, kMostFileTriangles, "or more triangles");
    }
    return total;
  }

  /// The node's mesh in the model, if it has anything to show.
  std::optional<std::uint32_t> add_mesh(std::size_t number) {
    const tinygltf::Node& node = document_->model.nodes[number];
    if (node.skin < 0 && rigid_.contains(node.mesh)) return rigid_[node.mesh];
    Shape shape = read_shape(*document_, node.mesh, is_cloud_);
    if (is_cloud_ ? shape.mesh.vertices.empty() : shape.mesh.indices.empty()) return std::nullopt;
    const auto mesh = static_cast<std::uint32_t>(meshes_.size());
    const bool is_skinned = node.skin >= 0 && !shape.influences.empty();
    meshes_.push_back(std::exchange(shape.mesh, {}));
    if (!is_skinned && shape.offsets.empty()) return rigid_[node.mesh] = mesh;
    shape.mesh.vertices = meshes_.back().vertices;
    std::vector<Rig::Joint> joints =
        is_skinned ? joints_of(*document_, node.skin, shape) : std::vector<Rig::Joint>();
    rig_.deformed.push_back({mesh, number, std::move(shape), std::move(joints)});
    return mesh;
  }

  void add(std::size_t node) {
    const std::optional<std::uint32_t> mesh = add_mesh(node);
    if (!mesh) return;
    const bool is_skinned =
        !rig_.deformed.empty() && rig_.deformed.back().node == node && !rig_.deformed.back().joints.empty();
    const std::vector<glm::dmat4> copies = copies_of(*document_, document_->model.nodes[node]);

    for (const glm::dmat4& copy : copies) {
      instances_.push_back({.mesh = *mesh, .id = static_cast<std::uint32_t>(node)});
      rig_.placements.push_back({is_skinned ? std::nullopt : std::optional(node), copy});
    }
  }

  const Document* document_;
  Rig rig_;
  bool is_cloud_ = false;
  std::vector<io::Mesh> meshes_;
  std::vector<Instance> instances_;
  std::map<int, std::uint32_t>
      rigid_;  ///< From the file's meshes to the model's, for those that nodes can share.
};

}  // namespace
}  // namespace gltf

io::Model parse_gltf(std::string_view file, const std::filesystem::path& folder) {
  const gltf::Document document(file, folder);
  return gltf::SceneReader(document).read();
}

}  // namespace voxhood::detail
