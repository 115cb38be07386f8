// Voxels and fields as OpenVDB's grids. Their index coordinates are ours.
#pragma once

#include <openvdb/openvdb.h>

#include "io/host_grid.hpp"
#include "io/progress.hpp"
#include "voxhood/distance_field.hpp"

namespace voxhood::detail {

struct VdbGrids {
  openvdb::FloatGrid::Ptr values;
  openvdb::Vec3SGrid::Ptr colors;  ///< In linear light. Null if there are none.
};

/// A fog volume of density 1.
VdbGrids vdb_grids_of_voxels(const HostGrid& grid, Progress& progress);

/// A level set.
VdbGrids vdb_grids_of_field(const HostGrid& bricks, const FieldSettings& settings, Progress& progress);

}  // namespace voxhood::detail
