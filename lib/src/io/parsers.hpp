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

/// Picks the parser by the content. The path finds the files that this one names, and its extension settles
/// what the content leaves in doubt.
io::Contents parse_any(std::string_view file, const std::filesystem::path& path,
                       const io::ReadSettings& settings, Stream stream);

/// These take decoded text; but PLY and PCD may go on in binary. The folder holds materials and images.
io::Mesh parse_obj(std::string_view text, const std::filesystem::path& folder,
                   const io::ReadSettings& settings);
io::Mesh parse_ply(std::string_view file, const std::filesystem::path& folder,
                   const io::ReadSettings& settings);
io::Mesh parse_off(std::string_view text, const io::ReadSettings& settings);
io::Mesh parse_pcd(std::string_view file, const io::ReadSettings& settings);
io::Mesh parse_xyz(std::string_view text, const io::ReadSettings& settings);
io::Mesh parse_text_stl(std::string_view text, Progress& progress);

bool starts_as_off(std::string_view text);
bool starts_as_pcd(std::string_view file);

/// Tells a table of points from OBJ. The extension counts only if the text has no row of either.
bool looks_like_xyz(std::string_view text, bool has_its_extension);

/// Whether the size is just that which the count of triangles gives.
bool has_size_of_binary_stl(std::string_view file);
io::Mesh parse_binary_stl(std::string_view file, Progress& progress);

Grid parse_binvox(std::string_view file, const io::ReadSettings& settings, Stream stream);
io::Contents parse_vxh(std::string_view file, const io::ReadSettings& settings, Stream stream);

}  // namespace voxhood::detail
