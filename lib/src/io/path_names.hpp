// Paths to and from UTF-8. On Windows, path's own narrow strings are in the process's code page, which lacks
// most letters.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace voxhood::detail {

/// The path that a file names, in whatever bytes.
std::filesystem::path path_named(std::string_view name);

inline std::string text_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace voxhood::detail
