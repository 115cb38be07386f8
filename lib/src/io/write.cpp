#include "voxhood/io/write.hpp"

#include "field/field_access.hpp"
#include "io/bytes.hpp"
#include "io/path_names.hpp"
#include "io/writers.hpp"
#include "voxhood/io/replace_file.hpp"

namespace voxhood::io {
namespace {

/// A format that takes a mesh takes voxels as their faces.
struct Format {
  std::string_view extension;
  bool stores_colors;
  void (*write_voxels)(const detail::HostGrid&, detail::WriteJob&) = nullptr;
  void (*write_field)(const detail::HostGrid&, const FieldSettings&, detail::WriteJob&) = nullptr;
  void (*write_mesh)(const ExtractedMesh&, detail::WriteJob&) = nullptr;
  std::string_view missing{};  ///< What this build lacks for the format, if anything.
};

constexpr std::array kFormats{
    Format{".csv", false, detail::write_csv},
    Format{".npy", false, detail::write_npy},
    Format{".binvox", false, detail::write_binvox},
    Format{".vox", true, detail::write_vox},
    Format{".ply", true, nullptr, nullptr, detail::write_ply},
    Format{".obj", true, nullptr, nullptr, detail::write_obj},
    Format{".glb", true, nullptr, nullptr, detail::write_glb},
    Format{".vxh", true, detail::write_vxh, detail::write_field_vxh},
#ifdef VOXHOOD_WITH_OPENVDB
    Format{".vdb", true, detail::write_vdb, detail::write_field_vdb},
#else
    Format{.extension = ".vdb", .stores_colors = true, .missing = "OpenVDB (libopenvdb-dev)"},
#endif
#ifdef VOXHOOD_WITH_NANOVDB
    Format{".nvdb", true, detail::write_nvdb, detail::write_field_nvdb},
#else
    Format{.extension = ".nvdb",
           .stores_colors = true,
           .missing = "OpenVDB 10 and its NanoVDB (libopenvdb-dev and libnanovdb-dev)"},
#endif
};

/// The format that the extension names, among those that `suits` accepts. `refusal` leads up to their list.
const Format& format_of(const std::filesystem::path& path, bool (*suits)(const Format&),
                        const char* refusal) {
  const std::string name = detail::lower_case(detail::text_of(path.filename()));
  std::string known;
  for (const Format& format : kFormats) {
    const bool is_named = name.ends_with(format.extension);
    if (is_named && !format.missing.empty()) {
      throw Error(detail::text_of(path) + ": this build cannot write " + std::string(format.extension) +
                  "; install " + std::string(format.missing) +
                  ", and build voxhood again with VOXHOOD_OPENVDB on");
    }
    if (!format.missing.empty() || !suits(format)) continue;
    if (is_named) return format;
    known.append(known.empty() ? "" : ", ").append(format.extension);
  }
  if (const std::size_t last = known.rfind(','); last != std::string::npos) known.replace(last, 1, " or");
  throw Error(detail::text_of(path) + ": " + refusal + known);
}

const Format& voxel_format_of(const std::filesystem::path& path) {
  return format_of(
      path, [](const Format& /*format*/) { return true; },
      "the extension names no format that can be written; use ");
}

bool takes_field(const Format& format) { return format.write_field != nullptr; }
bool takes_mesh(const Format& format) { return format.write_mesh != nullptr; }

void replace_with(const std::filesystem::path& path, WriteSettings settings,
                  const std::function<void(detail::WriteJob&)>& write) {
  if (settings.on_warning) {
    settings.on_warning = [&path, tell = settings.on_warning](const std::string& words) {
      tell(detail::text_of(path) + ": " + words);
    };
  }
  replace_file(path, [&](std::ostream& file) {
    try {
      detail::WriteJob job{detail::Output(file), detail::Progress(settings.on_progress), settings};
      write(job);
      job.output.flush();
    } catch (const Error& error) {
      throw Error(detail::text_of(path) + ": " + error.what());
    }
  });
}

}  // namespace

void write_voxels(const Grid& grid, const std::filesystem::path& path, const WriteSettings& settings,
                  Stream stream) {
  const Format& format = voxel_format_of(path);
  replace_with(path, settings, [&](detail::WriteJob& job) {
    const detail::HostGrid host(grid, stream);
    if (takes_mesh(format)) {
      format.write_mesh(detail::faces_to_write(host, job), job);
    } else {
      format.write_voxels(host, job);
    }
  });
}

void write_field(const DistanceField& field, const std::filesystem::path& path, const WriteSettings& settings,
                 Stream stream) {
  const Format& format = format_of(path, takes_field, "a field can be written only as ");
  replace_with(path, settings, [&](detail::WriteJob& job) {
    detail::require_not_overflowed(field, stream);
    format.write_field(detail::HostGrid(field.bricks(), stream), field.settings(), job);
  });
}

void write_mesh(const ExtractedMesh& mesh, const std::filesystem::path& path, const WriteSettings& settings) {
  const Format& format = format_of(path, takes_mesh, "a mesh can be written only as ");
  replace_with(path, settings, [&](detail::WriteJob& job) {
    detail::check_mesh_to_write(mesh);
    format.write_mesh(mesh, job);
  });
}

void write_mesh(const Mesh& mesh, const std::filesystem::path& path, const WriteSettings& settings) {
  write_mesh(ExtractedMesh{mesh.vertices, /*normals=*/{}, mesh.indices, mesh.colors}, path, settings);
}

bool stores_colors(const std::filesystem::path& path) { return voxel_format_of(path).stores_colors; }

bool stores_distances(const std::filesystem::path& path) {
  const auto suits = [](const Format& format) { return takes_field(format) || takes_mesh(format); };
  return takes_field(format_of(path, suits, "a field or its surface can be written only as "));
}

}  // namespace voxhood::io
