#pragma once

#include <string_view>

#include "field/voxel_channels.hpp"
#include "grid/grid_access.hpp"
#include "layers/find_layer.hpp"
#include "voxhood/distance_field.hpp"

namespace voxhood::detail {

inline constexpr std::string_view kDistancesLayer = "distances";
inline constexpr std::string_view kVelocitiesLayer = "velocities";

/// The library's access to a field's private members.
struct FieldAccess {
  static Grid& bricks(DistanceField& field) { return field.bricks_; }

  /// The distances are the last layer, after the channels.
  static Steps* distances(const Grid& bricks) {
    return GridAccess::layers(bricks).back().elements.data<Steps>();
  }

  static FieldArrays channels(const DistanceField& field) {
    const Layer* const velocities = find_layer(GridAccess::layers(field.bricks_), kVelocitiesLayer);
    return {GridAccess::channels(field.bricks_),
            velocities != nullptr ? velocities->elements.data<Float3>() : nullptr};
  }

  /// Throws if the field has been moved from.
  static StoredField stored(const DistanceField& field);

  /// Makes a scratch field stand for one with other settings; see GridAccess::reuse.
  static void reuse(DistanceField& field, const GridSpace& space, double band, std::uint32_t capacity) {
    GridAccess::reuse(field.bricks_, space, Mode::solid, capacity);
    field.band_ = band;
  }
};

/// Throws if the field has been moved from.
Context context_of(const DistanceField& field, Stream stream);

/// Waits for the stream.
void require_not_overflowed(const DistanceField& field, Stream stream);

/// Throws unless a length in world units lies inside the band.
void check_offset(const DistanceField& field, double offset);

}  // namespace voxhood::detail
