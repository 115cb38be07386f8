#pragma once

#include <filesystem>
#include <string_view>

namespace voxhood::detail {

inline constexpr std::string_view kReadableFormats =
    "OBJ, STL, PLY, OFF, glTF, GLB, XYZ, PCD, binvox, .vox and .vxh";

/// Throws if the file is in a known format that cannot be read, with its name and what to convert it to. Text
/// must have been decoded.
void refuse_if_foreign(std::string_view file, const std::filesystem::path& path);

}  // namespace voxhood::detail
