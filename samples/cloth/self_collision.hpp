// Keeps a surface from passing through itself, in two layers (after Bridson et al. 2002, "Robust treatment of
// collisions, contact and friction for cloth animation"). Repulsion holds near features a thickness apart,
// and handles almost all contact. Whatever is too fast for it is caught as an impact at the end of the step.
// The surface has no friction with itself.
#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <vector>

#include "voxhood/triangle_pairs.hpp"

class SelfCollision {
 public:
  using Positions = std::vector<glm::dvec3>;

  /// At rest, features that share no vertex should be more than twice the thickness apart.
  SelfCollision(std::vector<std::uint32_t> indices, double thickness, voxhood::Backend backend);

  /// Finds the features that are near each other. The surface must not intersect itself here.
  void begin_step(const Positions& positions);

  /// Pushes those features apart. It makes no query, so it is cheap enough for every substep.
  void repel(Positions& positions) const;

  /// Corrects the positions, so that no features meet on the straight way there from the step's beginning.
  void end_step(Positions& positions);

 private:
  struct Corner {
    std::uint32_t vertex;
    double weight;
  };

  /// A vertex and a face, or two edges. The weighted sum of the four vertices is the vector between their
  /// closest points.
  struct Contact {
    explicit Contact(const voxhood::FeaturePair& pair);

    /// Moves the vertices as little as it takes to part the closest points by `distance` along the normal.
    void separate(Positions& positions, double distance) const;

    std::array<Corner, 4> corners{};
    glm::dvec3 normal;
  };

  std::vector<std::uint32_t> indices_;
  double thickness_;
  voxhood::TriangleIndex index_;
  voxhood::TrianglePairFinder finder_;
  Positions start_;
  std::vector<Contact> contacts_;
  double least_distance_ = 0;  ///< Between any features at the start, or the thickness if that is less.
};
