// tinygltf silently skips values of the wrong type and primitives that it cannot read, so it only gets JSON
// that was checked here.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace voxhood::detail::gltf {

using Json = nlohmann::json;

/// Throws unless the text is JSON of glTF 2.
Json parse_json(std::string_view text);

/// Only what bears on the geometry and the vertex colours, checked.
Json clean_geometry(const Json& root);

/// Only what bears on the base colour in one element of "materials", "textures", "samplers" or "images",
/// checked. They are checked one by one, since a fault in them does not spoil the file.
Json clean_element(const Json& root, const std::string& list, std::size_t number);

}  // namespace voxhood::detail::gltf
