// All of the voxhood::voxhood target. A kernel that only queries needs no more than grid_view.hpp.
#pragma once

#include "voxhood/backend.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/error.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/queries.hpp"
#include "voxhood/statistics.hpp"
#include "voxhood/voxelizer.hpp"
