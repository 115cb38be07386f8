#include "io/gltf/rig.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace voxhood::detail {
namespace {

using gltf::Path;

const std::vector<double>& property(const Rig::Properties& properties, Path path) {
  return properties[static_cast<std::size_t>(path)];
}

glm::dvec3 vector_of(const Double3& point) { return {point.x, point.y, point.z}; }

void deform(const Rig::Deformed& deformed, const std::vector<double>& weights,
            const std::vector<glm::dmat4>& worlds, std::vector<Double3>& vertices) {
  std::ranges::copy(deformed.shape.mesh.vertices, vertices.begin());
  for (const auto& [vertex, target, by] : deformed.shape.offsets) {
    if (target < weights.size()) vertices[vertex] = vector_of(vertices[vertex]) + weights[target] * by;
  }
  if (deformed.joints.empty()) return;
  std::vector<glm::dmat4> joints;
  joints.reserve(deformed.joints.size());
  for (const Rig::Joint& joint : deformed.joints) joints.push_back(worlds[joint.node] * joint.inverse_bind);
  // The last coordinate sums the weights, which are stored rounded.
  std::vector<glm::dvec4> sums(vertices.size(), glm::dvec4(0));
  for (const auto& [vertex, joint, weight] : deformed.shape.influences) {
    sums[vertex] +=
        weight * glm::dvec4(glm::dvec3(joints[joint] * glm::dvec4(vector_of(vertices[vertex]), 1)), 1);
  }
  for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
    if (sums[vertex].w > 0) vertices[vertex] = glm::dvec3(sums[vertex]) / sums[vertex].w;
  }
}

/// Far enough from overflow that products of these stay finite.
bool is_moderate(double value) { return std::abs(value) < 1e100; }

}  // namespace

glm::dmat4 Rig::matrix_of(const Properties& properties) {
  glm::dmat4 matrix(1);
  if (const auto& by = property(properties, Path::translation); !by.empty()) {
    matrix = glm::translate(matrix, glm::make_vec3(by.data()));
  }
  if (const auto& by = property(properties, Path::rotation); !by.empty()) {
    matrix *= glm::mat4_cast(glm::normalize(glm::dquat(by[3], by[0], by[1], by[2])));
  }
  if (const auto& by = property(properties, Path::scale); !by.empty()) {
    matrix = glm::scale(matrix, glm::make_vec3(by.data()));
  }
  return matrix;
}

io::Model Rig::model_of(Rig rig, std::vector<io::Mesh> meshes, std::vector<Instance> instances) {
  io::Model model;
  model.meshes_ = std::move(meshes);
  model.instances_ = std::move(instances);
  model.rig_ = std::make_shared<Rig>(std::move(rig));
  model.rig_->pose(std::nullopt, model);
  const auto refuse = [](std::size_t node) {
    throw Error("nodes[" + std::to_string(node) + "]: its place is not in the finite range");
  };
  for (const Instance& instance : model.instances_) {
    for (const auto& row : instance.transform.rows) {
      if (!std::ranges::all_of(row, is_moderate)) refuse(instance.id);
    }
  }
  for (const Deformed& deformed : model.rig_->deformed) {
    for (const Double3& at : model.meshes_[deformed.mesh].vertices) {
      if (!is_moderate(at.x) || !is_moderate(at.y) || !is_moderate(at.z)) refuse(deformed.node);
    }
  }
  return model;
}

double Rig::duration() const {
  double last = 0;
  for (const gltf::Track& track : tracks) last = std::max(last, track.times.back());
  return last;
}

void Rig::pose(std::optional<double> seconds, io::Model& model) const {
  std::vector<Node> posed = nodes;
  if (seconds) {
    for (const gltf::Track& track : tracks) {
      posed[track.node].properties[static_cast<std::size_t>(track.path)] = track.at_time(*seconds);
    }
  }
  std::vector<glm::dmat4> worlds(nodes.size(), glm::dmat4(1));
  for (const std::size_t number : parents_first) {
    const Node& node = posed[number];
    worlds[number] =
        (node.parent ? worlds[*node.parent] : glm::dmat4(1)) * node.matrix * matrix_of(node.properties);
  }
  for (std::size_t instance = 0; instance < placements.size(); ++instance) {
    const auto& [node, within_node] = placements[instance];
    const glm::dmat4 matrix = node ? worlds[*node] * within_node : within_node;
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 4; ++column) {
        model.instances_[instance].transform.rows[row][column] = matrix[column][row];
      }
    }
  }
  for (const Deformed& own : deformed) {
    deform(own, property(posed[own.node].properties, Path::weights), worlds,
           model.meshes_[own.mesh].vertices);
  }
}

}  // namespace voxhood::detail
