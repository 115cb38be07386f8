// These replace tinygltf's loader, which would also search the current folder and demands the exact size.
#pragma once

#include <array>
#include <string>

namespace voxhood::detail::gltf {

inline bool is_data_uri(const std::string& uri) { return uri.starts_with("data:"); }

std::string bytes_of_data_uri(const std::string& uri);

/// The file names that any other URI may mean, the likelier first. Not all exporters escape theirs.
std::array<std::string, 2> file_names_of(const std::string& uri);

}  // namespace voxhood::detail::gltf
