#pragma once

#include <cstdint>
#include <vector>

#include "models.hpp"
#include "voxhood/error.hpp"
#include "voxhood/triangle_pairs.hpp"

namespace voxhood::view {

/// A failure that a lower resolution would not cure.
struct IntersectionError : Error {
  using Error::Error;
};

/// Finds where one model passes through itself. It knows the model's seams, where a file has several vertices
/// at one position: the triangles on their two sides touch, but are neighbours.
class IntersectionFinder {
 public:
  struct Found {
    std::uint64_t pairs = 0;
    std::vector<std::uint32_t> indices;  ///< Of the triangles in those pairs, each once.
  };

  explicit IntersectionFinder(MemoryResource& memory) : index_({.memory = &memory}) {}

  /// `posed` has the model's vertices as they are now, in host memory or the back end's. Every call must be
  /// given the same model. Throws IntersectionError.
  [[nodiscard]] Found find(const Model& model, PointSpan posed);

 private:
  void join_seams(const Model& model);
  [[nodiscard]] bool has_open_seam(const Model& model) const;

  std::vector<std::uint32_t> twins_;  ///< For each vertex, the first one at its position.
  Buffer<std::uint32_t> joined_indices_;
  TriangleIndex index_;
  TrianglePairFinder pair_finder_;
};

}  // namespace voxhood::view
