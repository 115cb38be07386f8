#include "voxhood/io/voxel_file.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <string>

#include "voxhood/detail/replace_file.hpp"
#include "voxhood/error.hpp"
#include "voxhood/queries.hpp"

namespace voxhood::io {
namespace {

std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

// Streams format numbers slowly, and with the separators of the user's locale.
void write_csv(std::span<const Int3> voxels, std::ostream& file) {
  constexpr std::size_t kBlockBytes = 1 << 16;
  std::string block = "x,y,z\n";
  for (const Int3& voxel : voxels) {
    block.append(std::to_string(voxel.x)).push_back(',');
    block.append(std::to_string(voxel.y)).push_back(',');
    block.append(std::to_string(voxel.z)).push_back('\n');
    if (block.size() < kBlockBytes) continue;
    file << block;
    block.clear();
  }
  file << block;
}

}  // namespace

void write_voxels(const Grid& grid, const std::filesystem::path& path, Stream stream) {
  if (lower_case_extension(path) != ".csv") {
    throw Error(path.string() + ": the extension names no format that can be written; use .csv");
  }
  std::vector<Int3> voxels = list_voxels(grid, stream);
  std::sort(voxels.begin(), voxels.end());
  detail::replace_file(path, [&](std::ostream& file) { write_csv(voxels, file); });
}

}  // namespace voxhood::io
