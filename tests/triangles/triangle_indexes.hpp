// Short ways for a test to make a TriangleIndex and compare its answers.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "triangles/triangle_meshes.hpp"

namespace voxhood::test {

inline TriangleIndex index_of(const io::Mesh& mesh, double margin = 0, Backend on = backend()) {
  TriangleIndex index({.margin = margin, .backend = on});
  index.build(mesh.view());
  return index;
}

inline TriangleIndex index_of(const MovingMesh& moving, double margin = 0, Backend on = backend()) {
  TriangleIndex index({.margin = margin, .backend = on});
  index.build_step(moving.mesh.view(), moving.next);
  return index;
}

template <class Answer>
std::vector<std::byte> bytes_of(const std::vector<Answer>& answers) {
  const auto bytes = std::as_bytes(std::span(answers));
  return {bytes.begin(), bytes.end()};
}

/// For a view against a batch. The compiler may fuse a view's multiplications and additions, so its last bits
/// differ, and with them the winner of a near tie.
inline bool have_same_distances(const std::vector<TriangleHit>& some, const std::vector<TriangleHit>& others,
                                double triangle_size) {
  return std::ranges::equal(some, others, [&](const TriangleHit& a, const TriangleHit& b) {
    return a.instance_id == b.instance_id &&
           std::abs(a.distance - b.distance) <= 2e-5 * a.distance + 2e-6 * triangle_size;
  });
}

}  // namespace voxhood::test
