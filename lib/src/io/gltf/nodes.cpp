#include "io/gltf/nodes.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "io/gltf/accessors.hpp"

namespace voxhood::detail::gltf {
namespace {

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

/// The accessors that place a node's copies, by name; none if it has only itself.
const tinygltf::Value& instancing_of(const tinygltf::Node& node) {
  static const tinygltf::Value none;
  const auto found = node.extensions.find("EXT_mesh_gpu_instancing");
  return found == node.extensions.end() ? none : found->second.Get("attributes");
}

bool hides(const tinygltf::Node& node) {
  const auto found = node.extensions.find("KHR_node_visibility");
  return found != node.extensions.end() && found->second.Has("visible") &&
         !found->second.Get("visible").Get<bool>();
}

}  // namespace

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

std::vector<std::size_t> shown_nodes(const tinygltf::Model& model, const Rig& rig) {
  std::vector<bool> is_in_scene(rig.nodes.size(), model.scenes.empty());
  if (!model.scenes.empty()) {
    for (const int root : at(model.scenes, std::max(model.defaultScene, 0)).nodes) {
      is_in_scene[static_cast<std::size_t>(root)] = true;
    }
  }
  std::vector<bool> is_hidden(rig.nodes.size());
  std::vector<std::size_t> shown;
  for (const std::size_t node : rig.parents_first) {
    const std::optional<std::size_t> parent = rig.nodes[node].parent;
    if (parent && is_in_scene[*parent]) is_in_scene[node] = true;
    is_hidden[node] = hides(model.nodes[node]) || (parent && is_hidden[*parent]);
    if (is_in_scene[node] && !is_hidden[node] && model.nodes[node].mesh >= 0) shown.push_back(node);
  }
  std::ranges::sort(shown);
  return shown;
}

std::size_t copy_count(const Document& document, const tinygltf::Node& node) {
  const tinygltf::Value& attributes = instancing_of(node);
  if (attributes.Keys().empty()) return 1;
  return at(document.model.accessors, attributes.Get(attributes.Keys().front()).GetNumberAsInt()).count;
}

std::vector<glm::dmat4> copies_of(const Document& document, const tinygltf::Node& node) {
  const tinygltf::Value& attributes = instancing_of(node);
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

}  // namespace voxhood::detail::gltf
