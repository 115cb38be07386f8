#pragma once

#include "moment.hpp"
#include "stage_times.hpp"
#include "voxhood/field_builder.hpp"
#include "voxhood/mesh_extractor.hpp"

namespace voxhood::view {

/// Builds a moment's field, and extracts its mesh if that is shown.
class FieldMaker {
 public:
  /// From the scene, or without one from the moment's grid. The grid and the field must be mapped.
  void make(const Scene* scene, DistanceField& field, Moment& moment, StageTimes& times);

 private:
  void extract(const DistanceField& field, Moment& moment);

  FieldBuilder builder_;
  MeshExtractor extractor_;
  Buffer<Double3> vertices_;  ///< A file's world may lie too far from its origin for floats.
  Buffer<std::uint32_t> indices_;
  Buffer<MeshCounts> counts_;
  MeshCounts last_counts_;
};

}  // namespace voxhood::view
