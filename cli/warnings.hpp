#pragma once

#include <string>
#include <vector>

#include "voxhood/grid.hpp"

namespace cli {

void warn(const std::string& words);

/// Says nothing if the file's mesh needed no repair.
void warn_of_repairs(const std::string& path, const voxhood::BuildStatus& status,
                     const std::string& what_sheets_do);

/// Only a .vxh file holds layers other than colours. `why_not_kept` explains those that `written` lacks.
void warn_of_lost_layers(const std::vector<voxhood::LayerInfo>& read, const voxhood::Grid& written,
                         const std::string& path, const std::string& why_not_kept);

}  // namespace cli
