#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace voxhood::detail {

/// Finds the files that a model names. The names often come from another machine: they have backslashes,
/// another letter case, or folders that are not here.
class FileFinder {
 public:
  /// Tries the name as it is, then ever shorter ends of it, and then its last part in a folder `textures`
  /// within or beside the folder. It finds only regular files, since a pipe or a device might never end.
  std::optional<std::filesystem::path> find(std::string_view name, const std::filesystem::path& folder);

 private:
  std::optional<std::filesystem::path> follow(std::filesystem::path place,
                                              std::span<const std::string> parts);

  /// Each folder's entries, by their names in lower case.
  using Listing = std::multimap<std::string, std::string>;
  const Listing& listing_of(const std::filesystem::path& folder);

  std::map<std::filesystem::path, Listing> listings_;
};

}  // namespace voxhood::detail
