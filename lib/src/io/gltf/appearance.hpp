#pragma once

#include <map>
#include <utility>

#include "io/gltf/materials.hpp"
#include "voxhood/io/mesh.hpp"

namespace voxhood::detail::gltf {

/// Gives a mesh its appearance, one primitive at a time.
class AppearanceJoiner {
 public:
  AppearanceJoiner(const Document& document, MaterialReader& reader, io::Mesh& mesh);

  /// The primitive must be the last that was appended to the mesh. Returns how many of its texture
  /// coordinates were not finite; they become zero.
  std::size_t add(const tinygltf::Primitive& primitive, std::size_t first_vertex);

  /// Drops an appearance that would change nothing.
  void finish();

 private:
  /// Empty, with a warning, if the primitive lacks them or they are faulty.
  std::vector<double> read_tex_coords(const tinygltf::Primitive& primitive, int set, std::size_t count);
  std::size_t add_tex_coords(const std::vector<double>& uv, std::size_t first_vertex);
  void assign(int number, const Material& material, const Image& image);

  const Document* document_;
  MaterialReader* reader_;
  io::Mesh* mesh_;
  /// From a material's number in the file, and whether it has its image, to its position in the mesh.
  std::map<std::pair<int, bool>, std::uint32_t> positions_;
};

}  // namespace voxhood::detail::gltf
