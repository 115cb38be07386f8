// What the commands print.
#pragma once

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "voxhood/distance_field.hpp"

namespace cli {

using Report = nlohmann::ordered_json;

Report list_of(const auto& xyz) { return {xyz.x, xyz.y, xyz.z}; }

/// Facts about the grid's voxels and table.
Report table_facts(const voxhood::Grid& grid, const CommonOptions& options);

/// The back end that did the work, and why if it is a fallback.
Report backend_facts(voxhood::Backend used, const CommonOptions& options);

/// Facts about the grid's settings and position.
Report grid_facts(const voxhood::Grid& grid, const CommonOptions& options);

/// The number of the grid's pieces through faces, and its mass properties.
Report body_facts(const voxhood::Grid& grid);

/// Facts about the field's table, distances, settings and position.
Report field_facts(const voxhood::DistanceField& field, const CommonOptions& options);

void print(const Report& report, const CommonOptions& options);

}  // namespace cli
