#pragma once

#include <string>
#include <utility>
#include <vector>

#include "support/files.hpp"

namespace voxhood::test {

/// A mesh that was read from files that are given by name and content, and the warnings, a line each.
struct WarnedMesh : io::Mesh {
  using Files = std::vector<std::pair<std::string, std::string>>;

  std::string warnings;

  /// Reads the first file.
  explicit WarnedMesh(const Files& files, io::ReadSettings settings = {}) {
    const ScratchFolder folder;
    for (const auto& [name, bytes] : files) {
      std::filesystem::create_directories((folder.path() / name).parent_path());
      folder.write(name, bytes);
    }
    settings.on_warning = [&](const std::string& words) { warnings += words + "\n"; };
    static_cast<io::Mesh&>(*this) = io::read_mesh(folder.path() / files.front().first, settings);
  }

  static WarnedMesh of(const std::string& bytes) { return WarnedMesh(Files{{"file.DAT", bytes}}); }

  [[nodiscard]] const Material& material_of(std::size_t triangle) const {
    return appearance.materials.at(
        appearance.triangle_materials.empty() ? 0 : appearance.triangle_materials.at(triangle));
  }

  /// Where the image is read at one of the mesh's indices.
  [[nodiscard]] TexCoord image_place(std::size_t corner) const {
    const auto [u, v] = appearance.tex_coords.at(appearance.tex_coord_indices.at(corner));
    const auto& t = material_of(corner / 3).uv_transform;
    return {t[0] * u + t[1] * v + t[2], t[3] * u + t[4] * v + t[5]};
  }
};

/// A TGA image of one row.
inline std::string tga_row(const std::vector<Color>& texels) {
  std::string file =
      std::string("\0\0\2", 3) + std::string(9, '\0') +
      little_endian(static_cast<std::uint16_t>(texels.size()), std::uint16_t{1}, '\x20', '\x28');
  for (const Color& texel : texels) file += little_endian(texel.blue, texel.green, texel.red, texel.alpha);
  return file;
}

}  // namespace voxhood::test
