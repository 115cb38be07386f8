#include "save_target.hpp"

#include <utility>

#include "voxhood/io/write.hpp"

namespace voxhood::view {

SaveTarget::SaveTarget(std::vector<std::filesystem::path> opened, const std::filesystem::path& chosen)
    : path(chosen.string()), opened_(std::move(opened)), chosen_(path) {
  if (!path.empty()) return;
  std::filesystem::path first = opened_.empty() ? "voxhood" : opened_.front();
  path = first.replace_extension().string() + "-edited.vxh";
}

void SaveTarget::check() {
  std::ignore = io::stores_colors(path);
  std::error_code ignored;
  for (const std::filesystem::path& opened : opened_) {
    if (std::filesystem::equivalent(opened, path, ignored)) {
      throw Error(path + ": the scene is read from this file; save under another name");
    }
  }
  if (std::exchange(replaceable_, path) != path && !is_chosen() && std::filesystem::exists(path, ignored)) {
    throw Error(path + ": this file exists; save again to replace it");
  }
}

}  // namespace voxhood::view
