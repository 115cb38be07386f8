#include "warnings.hpp"

#include <iostream>

#include "output.hpp"

namespace cli {

void warn(const std::string& words) { std::cerr << "voxhood: warning: " << words << '\n'; }

void warn_of_repairs(const std::string& path, const voxhood::BuildStatus& status,
                     const std::string& what_sheets_do) {
  std::string words;
  if (status.open_edges > 0) {
    words =
        " is not watertight (" + std::to_string(status.open_edges) + " open edges); its holes were capped";
  }
  const auto add = [&](std::uint32_t count, const std::string& what) {
    if (count > 0) words += (words.empty() ? " was repaired: " : "; ") + what + ": " + std::to_string(count);
  };
  add(status.doubled_triangles, "doubled triangles");
  add(status.turned_triangles, "triangles turned over");
  add(status.sealing_triangles, "triangles of open sheets, which " + what_sheets_do);
  if (!words.empty()) warn(path + words);
}

void warn_of_lost_layers(const std::vector<voxhood::LayerInfo>& read, const voxhood::Grid& written,
                         const std::string& path, const std::string& why_not_kept) {
  const bool holds_layers = has_extension(path, ".vxh");
  for (const voxhood::LayerInfo& layer : read) {
    if (layer.name == "colors" || (holds_layers && written.has_layer(layer.name))) continue;
    warn(path + " lacks the layer \"" + layer.name +
         "\": " + (holds_layers ? why_not_kept : "its format cannot hold it"));
  }
}

}  // namespace cli
