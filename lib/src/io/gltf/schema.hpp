// tinygltf silently skips values of the wrong type and primitives that it cannot read, so it only gets JSON
// that was checked here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace voxhood::detail::gltf {

struct CleanJson {
  struct Buffer {
    std::string uri;
    std::size_t bytes;
  };

  std::string text;  ///< Only what bears on the geometry, and no buffers.
  std::vector<Buffer> buffers;
};

CleanJson clean_json(std::string_view text);

}  // namespace voxhood::detail::gltf
