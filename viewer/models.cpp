#include "models.hpp"

#include <algorithm>
#include <numbers>

#include "voxhood/error.hpp"

namespace voxhood::view {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

glm::dvec3 vector_of(const Double3& point) { return {point.x, point.y, point.z}; }

/// A closed surface from point_at(u, v), with both from 0 to a full turn.
template <class PointAt>
io::Mesh surface_of(std::uint32_t rings, std::uint32_t sides, PointAt point_at) {
  io::Mesh mesh;
  for (std::uint32_t ring = 0; ring < rings; ++ring) {
    for (std::uint32_t side = 0; side < sides; ++side) {
      mesh.vertices.emplace_back(point_at(kTurn * ring / rings, kTurn * side / sides));
      const auto at = [&](std::uint32_t along, std::uint32_t around) {
        return (ring + along) % rings * sides + (side + around) % sides;
      };
      mesh.indices.insert(mesh.indices.end(), {at(0, 0), at(0, 1), at(1, 1), at(0, 0), at(1, 1), at(1, 0)});
    }
  }
  return mesh;
}

glm::dvec3 on_knot(double along, double around) {
  const auto center = [](double angle) {
    const double radius = 2 + 0.95 * std::cos(3 * angle);
    return glm::dvec3(radius * std::sin(2 * angle), radius * std::cos(2 * angle), 1.05 * std::sin(3 * angle));
  };
  const glm::dvec3 ahead = glm::normalize(center(along + 1e-4) - center(along - 1e-4));
  const glm::dvec3 outward = glm::normalize(glm::cross(ahead, glm::dvec3(0, 0, 1)));
  return center(along) + 0.56 * (std::cos(around) * outward + std::sin(around) * glm::cross(ahead, outward));
}

glm::dvec3 on_ring(double along, double around) {
  const double radius = 1 + 0.26 * std::cos(around);
  return {radius * std::cos(along), 0.26 * std::sin(around), radius * std::sin(along)};
}

}  // namespace

Model model_of(std::string name, io::Mesh mesh, const Box& box, double size) {
  const glm::dvec3 half = vector_of(box.max) / 2.0 - vector_of(box.min) / 2.0;
  const glm::dvec3 center = vector_of(box.min) + half;
  const double extent = std::max({half.x, half.y, half.z});
  if (extent == 0) throw Error(name + ": all of its vertices lie at one point");

  Model model{.name = std::move(name),
              .vertices = {},
              .indices = std::move(mesh.indices),
              .half_size = half / extent * (size / 2)};
  model.is_cloud = model.indices.empty();
  model.has_colors = !mesh.colors.empty() || !mesh.appearance.materials.empty();
  if (model.has_colors) mesh.colors.resize(mesh.vertices.size(), {255, 255, 255, 255});
  model.appearance = std::move(mesh.appearance);
  model.center_in_file = center;
  model.scale_in_file = extent / (size / 2);
  model.vertices.reserve(mesh.vertices.size());
  for (std::uint32_t number = 0; number < mesh.vertices.size(); ++number) {
    // A vertex that no triangle uses may lie anywhere, and an animation may leave its box a little.
    const glm::dvec3 at = glm::clamp((vector_of(mesh.vertices[number]) - center) / extent, -2.0, 2.0);
    const glm::u8vec3 paint(165.0 + 80.0 * glm::cos(2.2 * at.y + at.x + glm::dvec3(0, 1.7, 3.2)));
    model.vertices.push_back(
        {at * (size / 2), mesh.colors.empty() ? Color{paint.r, paint.g, paint.b, 255} : mesh.colors[number]});
    if (model.is_cloud) model.indices.insert(model.indices.end(), 3, number);
  }
  return model;
}

std::vector<Model> built_in_models() {
  const io::Mesh knot = surface_of(240, 30, on_knot);
  const io::Mesh ring = surface_of(72, 24, on_ring);
  std::vector<Model> models{model_of("knot", knot, knot.bounds(), 1),
                            model_of("ring", ring, ring.bounds(), 0.5)};
  models[0].place = {0, 0.55, 0};
  models[0].spin = 0.2F;
  models[1].place = {0.24, 0.66, 0.1};
  models[1].sway = {0.08, -0.2, 0};
  models[1].axis = glm::normalize(glm::vec3(1, 0.2, 0.5));
  models[1].spin = 0.5F;
  return models;
}

}  // namespace voxhood::view
