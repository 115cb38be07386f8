// Drops spheres into a bowl that ripples and is voxelised anew in every step. Contacts push a sphere out of
// the surface, and a sweep keeps it from jumping through. Lengths are in voxels, and times in steps.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <glm/glm.hpp>
#include <iostream>
#include <random>

#include "common/options.hpp"
#include "voxhood/voxhood.hpp"

namespace {

constexpr double kRadius = 3;

/// The surface may jump by a voxel in one step, so the sweep uses a smaller core that such a jump cannot
/// touch.
constexpr double kCoreRadius = 1.5;

/// The rim is high enough that no sphere flies over it.
constexpr double kExtent = 300;
constexpr std::uint32_t kSide = 101;

struct Options {
  std::size_t spheres = 100'000;
  int steps = 1000;
  voxhood::Backend backend = voxhood::Backend::automatic;
};

double height_at(double x, double y, int step) {
  return (x * x + y * y) / 300 + 4 * std::sin(x / 17 + step / 16.0) * std::cos(y / 23);
}

std::vector<std::uint32_t> bowl_indices() {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t first = 0; first + kSide < kSide * kSide; ++first) {
    if (first % kSide + 1 == kSide) continue;
    indices.insert(indices.end(),
                   {first, first + 1, first + kSide + 1, first, first + kSide + 1, first + kSide});
  }
  return indices;
}

std::vector<glm::dvec3> bowl_vertices(int step) {
  std::vector<glm::dvec3> vertices;
  for (std::uint32_t row = 0; row < kSide; ++row) {
    for (std::uint32_t column = 0; column < kSide; ++column) {
      const glm::dvec2 at = (glm::dvec2(column, row) * 2.0 / (kSide - 1.0) - 1.0) * kExtent;
      vertices.emplace_back(at, height_at(at.x, at.y, step));
    }
  }
  return vertices;
}

glm::dvec3 vector_of(const auto& xyz) { return {xyz.x, xyz.y, xyz.z}; }

/// Removes the velocity into a surface, and damps the rest.
void rub(glm::dvec3& velocity, const glm::dvec3& normal) {
  velocity = 0.9 * (velocity - normal * std::min(glm::dot(velocity, normal), 0.0));
}

struct Spheres {
  static constexpr std::size_t kContactsEach = 3;

  std::vector<voxhood::Sphere> shapes;
  std::vector<glm::dvec3> velocities;

  // The queries and their answers, in the grid's memory.
  voxhood::Buffer<voxhood::Sphere> query_shapes;
  voxhood::Buffer<glm::dvec3> query_motions;
  voxhood::Buffer<std::uint32_t> found_counts;
  voxhood::Buffer<voxhood::Contact> found_contacts;
  voxhood::Buffer<voxhood::Hit> found_hits;

  Spheres(std::size_t count, voxhood::MemoryResource& memory)
      : shapes(count),
        velocities(count),
        query_shapes(count, memory),
        query_motions(count, memory),
        found_counts(count, memory),
        found_contacts(std::vector<voxhood::Contact>(count * kContactsEach), memory),
        found_hits(count, memory) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): each run is the same.
    std::uniform_real_distribution<double> any(-1, 1);
    for (std::size_t index = 0; index < count; ++index) {
      shapes[index] = {{80 * any(random), 80 * any(random), 300 + 200 * any(random)}, kRadius};
      velocities[index] = {0, 0, -20 * std::abs(any(random))};
    }
  }

  /// Returns how many touch the surface.
  std::size_t step(const voxhood::Grid& bowl) {
    query_shapes.upload(shapes);
    voxhood::find_contacts_async(bowl, query_shapes, /*margin=*/0, found_counts, found_contacts);
    const std::vector<std::uint32_t> counts = found_counts.download();
    const std::vector<voxhood::Contact> contacts = found_contacts.download();

    std::vector<glm::dvec3> pushes(shapes.size());
    std::vector<glm::dvec3> motions(shapes.size());
    std::vector<voxhood::Sphere> cores = shapes;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
      velocities[index].z -= 0.05;
      const std::size_t kept = std::min<std::size_t>(counts[index], kContactsEach);
      for (const voxhood::Contact& contact : std::span(contacts).subspan(index * kContactsEach, kept)) {
        const glm::dvec3 normal = vector_of(contact.normal);
        pushes[index] += normal * std::max(-contact.separation - glm::dot(pushes[index], normal), 0.0);
        rub(velocities[index], normal);
      }
      motions[index] = velocities[index] + pushes[index];
      cores[index].radius = kCoreRadius;
    }

    query_shapes.upload(cores);
    query_motions.upload(motions);
    voxhood::sweep_async(bowl, query_shapes, query_motions, found_hits);
    const std::vector<voxhood::Hit> hits = found_hits.download();
    for (std::size_t index = 0; index < shapes.size(); ++index) {
      glm::dvec3 motion = motions[index];
      if (const voxhood::Hit& hit = hits[index]) {
        motion = hit.started_inside ? pushes[index] : glm::normalize(motion) * hit.distance;
        rub(velocities[index], vector_of(hit.normal));
      }
      shapes[index].center = vector_of(shapes[index].center) + motion;
    }
    return counts.size() - static_cast<std::size_t>(std::ranges::count(counts, 0U));
  }
};

/// Returns whether all stayed above the surface.
bool drop(const Options& options) {
  const std::vector<std::uint32_t> indices = bowl_indices();
  voxhood::Grid bowl({.backend = options.backend});
  voxhood::Voxelizer voxelizer;
  Spheres spheres(options.spheres, bowl.memory());
  std::vector<bool> fell(options.spheres);
  std::printf(" step   touching   passed through\n");
  for (int step = 1; step <= options.steps; ++step) {
    voxelizer.build(bowl, {bowl_vertices(step), indices});
    const std::size_t touching = spheres.step(bowl);
    for (std::size_t index = 0; index < fell.size(); ++index) {
      const voxhood::Double3& at = spheres.shapes[index].center;
      if (at.z < height_at(at.x, at.y, step)) fell[index] = true;
    }
    if (step % 100 == 0 || step == options.steps) {
      std::printf("%5d  %9zu  %15td\n", step, touching, std::count(fell.begin(), fell.end(), true));
    }
  }
  return std::count(fell.begin(), fell.end(), true) == 0;
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  CLI::App app("Drops spheres into a rippling bowl, and counts those that pass through it.",
               "voxhood-spheres");
  app.option_defaults()->always_capture_default();
  add_numbers(app, "--spheres", options.spheres, "How many")->check(CLI::Range(1, 10'000'000));
  add_numbers(app, "--steps", options.steps, "For how long")->check(CLI::Range(1, 1'000'000));
  add_backend_option(app, options.backend);
  CLI11_PARSE(app, argc, argv);
  return drop(options) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "voxhood-spheres: " << error.what() << '\n';
  return 1;
}
