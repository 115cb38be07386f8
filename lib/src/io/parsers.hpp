// A parser takes a whole file, and throws an Error with the place and the cause of a fault.
#pragma once

#include <filesystem>
#include <string_view>

#include "io/progress.hpp"
#include "voxhood/io/read.hpp"

namespace voxhood::detail {

inline constexpr std::string_view kVxhMagic = "\x89VXH\r\n\x1a\n";

inline void warn(const io::ReadSettings& settings, const std::string& words) {
  if (settings.on_warning) settings.on_warning(words);
}

/// Picks the parser by the content. The path only finds glTF's buffers, and tells a damaged STL from junk.
io::Contents parse_any(std::string_view file, const std::filesystem::path& path,
                       const io::ReadSettings& settings, Stream stream);

/// These three take decoded text; but PLY may go on in binary.
io::Mesh parse_obj(std::string_view text, Progress& progress);
io::Mesh parse_text_stl(std::string_view text, Progress& progress);
io::Mesh parse_ply(std::string_view file, Progress& progress, bool reads_face_colors = true);

/// Whether the size is just that which the count of triangles gives.
bool has_size_of_binary_stl(std::string_view file);
io::Mesh parse_binary_stl(std::string_view file, Progress& progress);

/// GLB, or decoded text.
io::Model parse_gltf(std::string_view file, const std::filesystem::path& folder);

Grid parse_binvox(std::string_view file, const io::ReadSettings& settings, Stream stream);
io::Contents parse_vxh(std::string_view file, const io::ReadSettings& settings, Stream stream);

}  // namespace voxhood::detail
