// A libFuzzer target for the parser that VOXHOOD_FUZZ_PARSER names. It must refuse a file with an Error, or
// give something that is safe to use.
#include <zlib.h>

#include <cmath>
#include <cstdlib>

#include "io/bytes.hpp"
#include "io/gltf/parse.hpp"
#include "io/parsers.hpp"
#include "io/vox/read.hpp"
#include "support/scratch_folder.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::detail {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void use(const Material& material, const io::Appearance& appearance) {
  for (const float part : material.color) require(part >= 0 && part <= 1);
  for (const float factor : material.uv_transform) require(std::isfinite(factor));
  if (material.image.texels == nullptr) return;
  require(!appearance.tex_coords.empty());
  require(std::ranges::any_of(appearance.texels, [&](const auto& texels) {
    return texels->data() == material.image.texels &&
           texels->size() == std::size_t{material.image.width} * material.image.height;
  }));
}

void use_appearance(const io::Mesh& mesh) {
  const io::Appearance& appearance = mesh.appearance;
  for (const Material& material : appearance.materials) use(material, appearance);
  require(appearance.triangle_materials.empty() ||
          3 * appearance.triangle_materials.size() == mesh.indices.size());
  for (const std::uint32_t number : appearance.triangle_materials) {
    require(number < appearance.materials.size());
  }
  if (appearance.tex_coord_indices.empty()) {
    require(appearance.tex_coords.empty() || appearance.tex_coords.size() == mesh.vertices.size());
  } else {
    require(appearance.tex_coord_indices.size() == mesh.indices.size());
  }
  for (const std::uint32_t index : appearance.tex_coord_indices) {
    require(index < appearance.tex_coords.size());
  }
  for (const auto& [u, v] : appearance.tex_coords) require(std::isfinite(u) && std::isfinite(v));
}

void use(const io::Mesh& mesh) {
  use_appearance(mesh);
  require(!mesh.vertices.empty() && mesh.indices.size() % 3 == 0);
  require(mesh.colors.empty() || mesh.colors.size() == mesh.vertices.size());
  for (const std::uint32_t index : mesh.indices) require(index < mesh.vertices.size());
  for (const auto& [x, y, z] : mesh.vertices) {
    require(std::isfinite(x) && std::isfinite(y) && std::isfinite(z));
  }
}

void use(io::Model model) {
  use(model.merged());
  model.pose(model.duration() / 3);
}

void use(const Grid& grid) {
  const Statistics table = statistics(grid);
  const GridView view = grid.view();
  const Double3 low = grid.space().center_of(table.min_voxel);
  const Double3 high = grid.space().center_of(table.max_voxel);
  const Hit hit = cast_ray(view, {low, {high.x - low.x, high.y - low.y, high.z - low.z}});
  require(!hit || view.contains_voxel(hit.voxel));
  std::ignore = closest_point(view, {low, 9 * grid.space().voxel_size});
  if (table.voxels > 20'000) return;
  const std::vector<Int3> voxels = list_voxels(grid);
  require(voxels.size() == table.voxels && count_shared_voxels(grid, grid) == table.voxels);
  for (const Int3& voxel : voxels) {
    const std::uint32_t index = view.index_of_voxel(voxel);
    require(view.contains_voxel(voxel) && (index == kNoIndex || index < view.index_count()));
  }
}

void use(const DistanceField& field) {
  use(field.bricks());
  const Statistics table = statistics(field.bricks());
  const FieldView view = field.view();
  const Double3 low = field.space().center_of(table.min_voxel);
  const Double3 high = field.space().center_of(table.max_voxel);
  const std::size_t indices = field.bricks().view().index_count();
  const FieldHit hit = cast_ray(view, {low, {high.x - low.x, high.y - low.y, high.z - low.z}});
  for (const FieldHit& found : {hit, closest_point(view, hit.point), closest_point(view, high)}) {
    require(found.index == kNoIndex || found.index < indices);
  }
  const ExtractedMesh surface = extract_mesh(field);
  for (const std::uint32_t index : surface.indices) require(index < surface.vertices.size());
  DistanceField moved(field.settings());
  FieldBuilder().build(moved, FieldOffset{field, field.space().voxel_size});
}

void use_any(const io::Contents& contents) {
  std::visit([](const auto& held) { use(held); }, contents);
}

/// No mutation would get past the checksum.
std::string with_good_checksum(std::string_view file) {
  file.remove_suffix(std::min<std::size_t>(file.size(), 4));
  const auto checksum =
      static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(file.data()), file.size()));
  return std::string(file).append(bytes_of(checksum));
}

/// Holds a.tga and b.tga, of which the second has a hole.
const test::ScratchFolder& folder_with_images() {
  static const test::ScratchFolder folder;
  if (!std::filesystem::exists(folder.path() / "a.tga")) {
    const std::string header("\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\x20\x28", 18);
    folder.write("a.tga", header + "abc\xffxyz\xff");
    folder.write("b.tga", header + "abc\x01xyz\xff");
  }
  return folder;
}

/// The bytes are those of a.mtl, and after a zero, those of the OBJ file that may name it.
io::Mesh parse_with_mtl(std::string_view file, const io::ReadSettings& settings) {
  const std::size_t zero = std::min(file.find('\0'), file.size());
  folder_with_images().write("a.mtl", file.substr(0, zero));
  return parse_obj(file.substr(std::min(zero + 1, file.size())), folder_with_images().path(), settings);
}

void parse(std::string_view parser, std::string_view file) {
  const io::ReadSettings settings{.backend = Backend::cpu};
  Progress progress;
  if (parser == "binvox") use(parse_binvox(file, settings, nullptr));
  if (parser == "gltf") use(parse_gltf(file, "no such folder", settings));
  if (parser == "mtl") use(parse_with_mtl(file, settings));
  if (parser == "off") use(parse_off(file, settings));
  if (parser == "pcd") use(parse_pcd(file, settings));
  if (parser == "ply") use(parse_ply(file, folder_with_images().path(), settings));
  if (parser == "vox" && file.starts_with("VOX ")) use(parse_vox(file, settings, nullptr));
  if (parser == "xyz") use(parse_xyz(file, settings));
  if (parser == "stl") {
    use(file.starts_with("solid") ? parse_text_stl(file, progress) : parse_binary_stl(file, progress));
  }
  if (parser == "vxh") use_any(parse_vxh(with_good_checksum(file), settings, nullptr));
  // OBJ is what a file is when it is nothing else, so this covers the encodings and the choice of a parser
  // too.
  if (parser == "obj") use_any(parse_any(file, "no such folder/a", settings, nullptr));
}

}  // namespace
}  // namespace voxhood::detail

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    voxhood::detail::parse(VOXHOOD_FUZZ_PARSER, {reinterpret_cast<const char*>(bytes), size});
  } catch (const voxhood::Error& error) {
    voxhood::detail::require(*error.what() != '\0');
  }
  return 0;
}
