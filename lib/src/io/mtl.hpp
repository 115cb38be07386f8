#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_material.hpp"

namespace voxhood::detail {

struct NamedMaterial {
  std::string name;
  FileMaterial material;
};

/// The rest of a statement as a name, which may hold spaces. A `#` before a digit starts no comment, since
/// 3ds Max has names like "Material #25".
std::string_view name_in_statement(std::string_view rest);

/// Takes the decoded text of an MTL file that lies in the folder. A faulty statement is skipped with a
/// warning.
std::vector<NamedMaterial> parse_mtl(std::string_view text, const std::filesystem::path& folder,
                                     const io::ReadSettings& settings);

/// A FileMaterial for each of the names, out of the files that an OBJ file's `mtllib` statements list. What
/// is missing gets a warning and a plain FileMaterial.
std::vector<FileMaterial> look_up_materials(std::span<const std::string_view> names,
                                            std::span<const std::string_view> libraries,
                                            const std::filesystem::path& folder,
                                            const io::ReadSettings& settings);

}  // namespace voxhood::detail
