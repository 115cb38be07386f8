// The CSV files of the command `intersect`.
#pragma once

#include <span>
#include <string>

#include "voxhood/triangle_hit.hpp"

namespace cli {

struct FeatureColumns {
  bool time = false;
  bool meshes = false;  ///< Instance 0 is written as A, and instance 1 as B.
};

/// Cuts a number that is not negative after nine digits. It then prints as a decimal that is no larger, and
/// that still reads back as the same float.
double rounded_down(float number);

void write_pairs(std::span<const voxhood::TrianglePair> pairs, const std::string& path);
void write_pairs(std::span<const voxhood::FeaturePair> pairs, FeatureColumns columns,
                 const std::string& path);

}  // namespace cli
