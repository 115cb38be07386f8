#include "voxhood/io/write.hpp"

#include "field/field_access.hpp"
#include "io/bytes.hpp"
#include "io/writers.hpp"
#include "voxhood/io/replace_file.hpp"

namespace voxhood::io {
namespace {

struct Format {
  std::string_view extension;
  bool stores_colors;
  void (*write)(const detail::HostGrid&, detail::Output&, detail::Progress&);
};

constexpr std::array kFormats{
    Format{".csv", false, detail::write_csv}, Format{".binvox", false, detail::write_binvox},
    Format{".vox", true, detail::write_vox},  Format{".ply", true, detail::write_ply},
    Format{".obj", true, detail::write_obj},  Format{".vxh", true, detail::write_vxh},
};

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return detail::lower_case(path.filename().string()).ends_with(extension);
}

const Format& format_of(const std::filesystem::path& path) {
  std::string known;
  for (const Format& format : kFormats) {
    if (has_extension(path, format.extension)) return format;
    known.append(known.empty() ? "" : ", ").append(format.extension);
  }
  throw Error(path.string() + ": the extension names no format that can be written; use " + known);
}

template <class Write>
void replace_with(const std::filesystem::path& path, const WriteSettings& settings, Write write) {
  replace_file(path, [&](std::ostream& file) {
    try {
      detail::Output output(file);
      detail::Progress progress(settings.on_progress);
      write(output, progress);
      output.flush();
    } catch (const Error& error) {
      throw Error(path.string() + ": " + error.what());
    }
  });
}

}  // namespace

void write_voxels(const Grid& grid, const std::filesystem::path& path, const WriteSettings& settings,
                  Stream stream) {
  const Format& format = format_of(path);
  replace_with(path, settings, [&](detail::Output& output, detail::Progress& progress) {
    format.write(detail::HostGrid(grid, stream), output, progress);
  });
}

void write_field(const DistanceField& field, const std::filesystem::path& path, const WriteSettings& settings,
                 Stream stream) {
  if (!has_extension(path, ".vxh")) throw Error(path.string() + ": a field can be written only as .vxh");
  replace_with(path, settings, [&](detail::Output& output, detail::Progress& /*progress*/) {
    detail::require_not_overflowed(field, stream);
    detail::write_field_vxh(detail::HostGrid(field.bricks(), stream), field.settings(), output);
  });
}

void write_mesh(const ExtractedMesh& mesh, const std::filesystem::path& path, const WriteSettings& settings) {
  const bool is_ply = has_extension(path, ".ply");
  if (!is_ply && !has_extension(path, ".obj")) {
    throw Error(path.string() + ": a mesh can be written only as .ply or .obj");
  }
  replace_with(path, settings, [&](detail::Output& output, detail::Progress& progress) {
    (is_ply ? detail::write_mesh_ply : detail::write_mesh_obj)(mesh, output, progress);
  });
}

bool stores_colors(const std::filesystem::path& path) { return format_of(path).stores_colors; }

}  // namespace voxhood::io
