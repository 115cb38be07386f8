#pragma once

#include <filesystem>
#include <string_view>

#include "voxhood/io/read.hpp"

namespace voxhood::detail {

/// Takes GLB, or decoded text. The folder holds the buffers and images that the file refers to.
io::Model parse_gltf(std::string_view file, const std::filesystem::path& folder,
                     const io::ReadSettings& settings);

}  // namespace voxhood::detail
