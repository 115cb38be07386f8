#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "io/file_finder.hpp"
#include "io/gltf/document.hpp"
#include "io/image.hpp"

namespace voxhood::detail::gltf {

/// A glTF material's base colour without its factor, which goes into the vertex colours.
struct BaseColor {
  Material plain;  ///< For a primitive that gets no image.

  struct Texture {
    Material material;  ///< Still without the image.
    int image = 0;
    int tex_coord_set = 0;
  };
  std::optional<Texture> texture;
};

/// Reads each material and decodes each image once, when it is first needed. A fault in either becomes a
/// warning.
class MaterialReader {
 public:
  MaterialReader(const Document& document, std::filesystem::path folder);

  const BaseColor& base_color(int material);

  /// Without texels if it cannot be read.
  const Image& image(int number);

  void add_warning(const std::string& place, const std::string& cause);
  [[nodiscard]] const std::set<std::string>& warnings() const { return warnings_; }

 private:
  void read_material(int number, BaseColor& color) const;
  [[nodiscard]] BaseColor::Texture read_texture(const Json& reference, const Material& plain) const;
  Image read_image(int number);
  std::filesystem::path find_image(const std::string& uri);

  const Document* document_;
  std::filesystem::path folder_;
  FileFinder finder_;
  std::map<int, BaseColor> base_colors_;
  std::map<int, Image> images_;
  std::map<std::string, Image> images_by_source_;  ///< Several images may name one file or buffer view.
  ImageTotals totals_;
  std::set<std::string> warnings_;
};

}  // namespace voxhood::detail::gltf
