// What the commands print.
#pragma once

#include <nlohmann/json.hpp>

#include "commands.hpp"

namespace cli {

using Report = nlohmann::ordered_json;

Report list_of(const auto& xyz) { return {xyz.x, xyz.y, xyz.z}; }

/// Its voxels and its table.
Report table_facts(const voxhood::Grid& grid, const CommonOptions& options);

/// Its settings, and where it is.
Report grid_facts(const voxhood::Grid& grid, const CommonOptions& options);

void print(const Report& report, const CommonOptions& options);

}  // namespace cli
