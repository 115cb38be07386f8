#pragma once

#include <nlohmann/json.hpp>
#include <tuple>

#include "support/files.hpp"

namespace voxhood::test {

/// A glTF file to add to. It starts with one empty node, and a mesh of one triangle between the unit points.
struct GltfFile {
  nlohmann::json json =
      nlohmann::json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{}]})");
  std::string buffer;

  GltfFile() {
    json["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = add("VEC3", {1, 0, 0, 0, 1, 0, 0, 0, 1});
  }

  nlohmann::json& primitive() { return json["meshes"][0]["primitives"][0]; }

  /// Returns the number of the buffer view.
  std::size_t add_view(std::string_view bytes) {
    json["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
    buffer += bytes;
    buffer.resize((buffer.size() + 3) / 4 * 4);
    json["buffers"][0]["byteLength"] = buffer.size();
    return json["bufferViews"].size() - 1;
  }

  /// Returns the number of the accessor. Until add_view is called alone, it is that of its buffer view too.
  template <class Number = float>
  std::size_t add(const std::string& type, const std::vector<Number>& values) {
    const std::map<std::string, std::size_t> widths{
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    std::string bytes;
    for (const Number value : values) bytes += little_endian(value);
    const std::size_t view = add_view(bytes);
    json["accessors"].push_back({{"bufferView", view},
                                 {"type", type},
                                 {"count", values.size() / widths.at(type)},
                                 {"componentType", std::array{5121, 5123, 5126}[sizeof(Number) / 2]}});
    return json["accessors"].size() - 1;
  }

  void animate(int node, const std::string& path, const std::vector<float>& times,
               const std::vector<float>& values, const char* interpolation = "LINEAR") {
    const std::string type = path == "rotation" ? "VEC4" : "VEC3";
    nlohmann::json animation;
    animation["samplers"][0] = {{"input", add("SCALAR", times)},
                                {"output", add(path == "weights" ? "SCALAR" : type, values)},
                                {"interpolation", interpolation}};
    animation["channels"][0] = {{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}};
    json["animations"].push_back(animation);
  }

  [[nodiscard]] std::string glb() const {
    std::string text = json.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto size = [](std::size_t bytes) { return little_endian(static_cast<std::uint32_t>(bytes)); };
    return "glTF" + size(2) + size(28 + text.size() + buffer.size()) + size(text.size()) + "JSON" + text +
           size(buffer.size()) + "BIN" + '\0' + buffer;
  }

  [[nodiscard]] io::Model model(const io::ReadSettings& settings = {}) const {
    const ScratchFolder folder;
    folder.write("file", glb());
    return io::read_model(folder.path() / "file", settings);
  }

  /// One to a line.
  [[nodiscard]] std::string warnings() const {
    std::string lines;
    std::ignore = model({.on_warning = [&](const std::string& words) { lines += words + "\n"; }});
    return lines;
  }
};

}  // namespace voxhood::test
