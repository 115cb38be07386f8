#pragma once

#include <string_view>

#include "voxhood/io/read.hpp"

namespace voxhood::detail {

/// The visible voxels of a MagicaVoxel file's first frame, with their colours. The file starts with "VOX ".
Grid parse_vox(std::string_view file, const io::ReadSettings& settings, Stream stream);

}  // namespace voxhood::detail
