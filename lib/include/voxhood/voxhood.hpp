// All of the target voxhood::voxhood. A kernel that only queries needs just grid_view.hpp, collision.hpp or
// field_view.hpp.
#pragma once

#include "voxhood/aging_grid.hpp"
#include "voxhood/attribute_queries.hpp"
#include "voxhood/backend.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/collision.hpp"
#include "voxhood/collision_batches.hpp"
#include "voxhood/editor.hpp"
#include "voxhood/error.hpp"
#include "voxhood/field_builder.hpp"
#include "voxhood/field_queries.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/layer_queries.hpp"
#include "voxhood/listing.hpp"
#include "voxhood/mesh_extractor.hpp"
#include "voxhood/neighbors.hpp"
#include "voxhood/pairs.hpp"
#include "voxhood/queries.hpp"
#include "voxhood/statistics.hpp"
#include "voxhood/traversal.hpp"
#include "voxhood/voxelizer.hpp"
