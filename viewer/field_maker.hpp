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
  void extract(const DistanceField& field, double offset, DrawnMesh& mesh);

  FieldBuilder builder_;
  MeshExtractor extractor_;
  Buffer<Float3> vertices_;
  Buffer<std::uint32_t> indices_;
  Buffer<MeshCounts> counts_;
  MeshCounts last_counts_;
};

}  // namespace voxhood::view
