#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace voxhood::view {

/// Where a scene's voxels are saved. It guards the files that are there already.
class SaveTarget {
 public:
  /// Without a `chosen` path, it suggests one beside the first file.
  SaveTarget(std::vector<std::filesystem::path> opened, const std::filesystem::path& chosen);

  /// Throws unless `path` has a format for voxels and may be written. A file that the scene was read from
  /// never may. Another that exists may if it was chosen, or from the second call on.
  void check();

  /// Whether the path is the chosen one.
  [[nodiscard]] bool is_chosen() const { return !path.empty() && path == chosen_; }

  std::string path;

 private:
  std::vector<std::filesystem::path> opened_;
  std::string chosen_;
  std::string replaceable_;
};

}  // namespace voxhood::view
