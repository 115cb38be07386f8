#include "io/gltf/uri.hpp"

#include <tiny_gltf.h>

#include <algorithm>
#include <charconv>

#include "voxhood/error.hpp"

namespace voxhood::detail::gltf {
namespace {

std::string unescaped(std::string_view uri) {
  std::string name;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned char code = 0;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                           std::from_chars(&uri[at + 1], &uri[at + 2] + 1, code, 16).ptr == &uri[at + 2] + 1;
    name += is_escape ? static_cast<char>(code) : uri[at];
    if (is_escape) at += 2;
  }
  std::ranges::replace(name, '\\', '/');
  return name;
}

}  // namespace

std::string bytes_of_data_uri(const std::string& uri) {
  const std::size_t start = uri.find(";base64,");
  std::vector<unsigned char> bytes;
  std::string type;
  if (start == std::string::npos ||
      !tinygltf::DecodeDataURI(&bytes, type, "data:application/octet-stream" + uri.substr(start), 0, false)) {
    throw Error("its data is not base64");
  }
  return {bytes.begin(), bytes.end()};
}

std::array<std::string, 2> file_names_of(const std::string& uri) { return {unescaped(uri), uri}; }

}  // namespace voxhood::detail::gltf
