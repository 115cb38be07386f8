#include "io/gltf/schema.hpp"

#include <cmath>

#include "io/text.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail::gltf {
namespace {

// A key that ends with ! is required, and * stands for any. A number is the length of a list of numbers. A
// word is a type, or the top-level list that the value refers to, or with @ one of kSchemaParts.
constexpr const char* kSchema = R"({
  "asset!": {"version!": "text"},
  "extensionsRequired": ["text"],
  "scene": "scenes",
  "scenes": [{"nodes": ["nodes"]}],
  "nodes": [{"mesh": "meshes", "skin": "skins", "children": ["nodes"], "weights": ["number"],
             "matrix": 16, "translation": 3, "rotation": 4, "scale": 3,
             "extensions": {"EXT_mesh_gpu_instancing": {"attributes!": {"*": "accessors"}},
                            "KHR_node_visibility": {"visible": "flag"}}}],
  "meshes": [{"weights": ["number"],
              "primitives!": [{"attributes!": {"*": "accessors"}, "indices": "accessors", "mode": "int",
                               "material": "materials", "targets": [{"*": "accessors"}],
                               "extensions": {"KHR_draco_mesh_compression": {"bufferView!": "bufferViews",
                                                                             "attributes!": {"*": "int"}}}}]}],
  "materials": [{"pbrMetallicRoughness": {"baseColorFactor": 4}}],
  "skins": [{"joints!": ["nodes"], "inverseBindMatrices": "accessors"}],
  "animations": [{"channels": [{"sampler!": "int", "target!": {"node": "nodes", "path!": "text"}}],
                  "samplers": [{"input!": "accessors", "output!": "accessors", "interpolation": "text"}]}],
  "accessors": [{"bufferView": "bufferViews", "byteOffset": "size", "componentType!": "int", "count!": "size",
                 "normalized": "flag", "type!": "text",
                 "sparse": {"count!": "int", "values!": {"bufferView!": "bufferViews", "byteOffset": "int"},
                            "indices!": {"bufferView!": "bufferViews", "byteOffset": "int", "componentType!": "int"}}}],
  "bufferViews": [{"buffer!": "buffers", "byteOffset": "size", "byteLength!": "size", "byteStride": "size",
                   "extensions": {"EXT_meshopt_compression": "@meshopt", "KHR_meshopt_compression": "@meshopt"}}],
  "buffers": [{"uri": "text", "byteLength!": "size",
               "extensions": {"EXT_meshopt_compression": {"fallback": "flag"},
                              "KHR_meshopt_compression": {"fallback": "flag"}}}]
})";

constexpr const char* kSchemaParts = R"({
  "@meshopt": {"buffer!": "buffers", "byteOffset": "size", "byteLength!": "size", "byteStride!": "size",
               "count!": "size", "mode!": "text", "filter": "text"},
  "@texture": {"index!": "textures", "texCoord": "int",
               "extensions": {"KHR_texture_transform": {"offset": 2, "rotation": "number", "scale": 2, "texCoord": "int"}}},
  "@materials": {"alphaMode": "text", "alphaCutoff": "number", "pbrMetallicRoughness": {"baseColorTexture": "@texture"},
                 "extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": 4, "diffuseTexture": "@texture"}}},
  "@textures": {"source": "images", "sampler": "samplers", "extensions": {"*": {"source": "images"}}},
  "@samplers": {"wrapS": "int", "wrapT": "int"},
  "@images": {"uri": "text", "bufferView": "bufferViews", "name": "text"}
})";

void require(bool holds, const std::string& place, const std::string& expected) {
  if (!holds) throw Error((place.empty() ? "the JSON" : place.substr(1)) + ": expected " + expected);
}

Json clean_value(const Json& value, const std::string& type, const Json& root, const std::string& place) {
  if (type == "text" || type == "flag" || type == "number") {
    require((type == "text" && value.is_string()) || (type == "flag" && value.is_boolean()) ||
                (type == "number" && value.is_number()),
            place, "a " + type);
    return value;
  }
  const double number = value.is_number() ? value.get<double>() : -1;
  const double limit = type == "size" ? 0x1p48 : 0x1p31;
  require(number >= 0 && number == std::floor(number) && number < limit, place,
          "a whole number within range");
  const auto whole = static_cast<std::uint64_t>(number);
  if (type != "size" && type != "int") {
    const std::size_t count = root.contains(type) && root[type].is_array() ? root[type].size() : 0;
    require(whole < count, place,
            "one of the " + std::to_string(count) + " " + type + ", not number " + std::to_string(whole));
  }
  return whole;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the schema.
Json cleaned(const Json& value, const Json& schema, const Json& root, const std::string& place) {
  if (schema.is_string()) {
    static const Json parts = Json::parse(kSchemaParts);
    const auto& word = schema.get_ref<const std::string&>();
    return word.starts_with('@') ? cleaned(value, parts.at(word), root, place)
                                 : clean_value(value, word, root, place);
  }
  if (!schema.is_object()) {
    require(value.is_array(), place, "a list");
    require(schema.is_array() || value.size() == schema, place, schema.dump() + " numbers");
    Json list = Json::array();
    for (const Json& element : value) {
      list.push_back(cleaned(element, schema.is_array() ? schema[0] : "number", root,
                             place + "[" + std::to_string(list.size()) + "]"));
    }
    return list;
  }
  require(value.is_object(), place, "an object");
  for (const auto& field : schema.items()) {
    const std::string name = field.key().substr(0, field.key().find('!'));
    require(name == field.key() || (value.contains(name) && !value[name].is_null()), place, in_quotes(name));
  }
  Json object = Json::object();
  for (const auto& field : value.items()) {
    for (const std::string& key : {field.key(), field.key() + "!", std::string("*")}) {
      // Some exporters write -1 for none.
      const bool is_none =
          field.value().is_null() || ((key == "material" || key == "sampler") && field.value() == -1);
      if (!schema.contains(key) || is_none) continue;
      object[field.key()] = cleaned(field.value(), schema[key], root, place + "." + field.key());
    }
  }
  return object;
}

void check_version(const Json& root) {
  const Json::json_pointer place("/asset/version");
  if (!root.contains(place)) throw Error("it is JSON, but not glTF 2: it has no asset.version");
  const std::string version = root[place].is_string() ? root[place].get<std::string>() : "1.0";
  if (!version.starts_with('2')) {
    throw Error("it is of version " + in_quotes(version) + "; only glTF 2 can be read");
  }
}

void check_extension(const std::string& name) {
  for (const char* known : {"_material", "_texture", "_lights", "_technique", "KHR_xmp",
                            "KHR_animation_pointer", "KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
                            "KHR_node_visibility", "KHR_draco_mesh_compression", "_meshopt_compression"}) {
    if (name.find(known) != std::string::npos) return;
  }
  throw Error("it needs the extension " + in_quotes(name) + ", which cannot be read; export it without");
}

}  // namespace

Json parse_json(std::string_view text) {
  Json root;
  try {
    root = Json::parse(text.substr(0, text.find_last_not_of('\0') + 1));
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw Error(std::string(cause.substr(cause.find("] ") + 2, 200)));
  }
  check_version(root);
  return root;
}

Json clean_geometry(const Json& root) {
  static const Json schema = Json::parse(kSchema);
  Json clean = cleaned(root, schema, root, "");
  for (const Json& name : clean.value("extensionsRequired", Json::array())) {
    check_extension(name.get<std::string>());
  }
  return clean;
}

Json clean_element(const Json& root, const std::string& list, std::size_t number) {
  return cleaned(root.at(list).at(number), "@" + list, root, "." + list + "[" + std::to_string(number) + "]");
}

}  // namespace voxhood::detail::gltf
