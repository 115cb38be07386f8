#include "voxhood/io/write.hpp"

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

const Format& format_of(const std::filesystem::path& path) {
  const std::string name = detail::lower_case(path.filename().string());
  std::string known;
  for (const Format& format : kFormats) {
    if (name.ends_with(format.extension)) return format;
    known.append(known.empty() ? "" : ", ").append(format.extension);
  }
  throw Error(path.string() + ": the extension names no format that can be written; use " + known);
}

}  // namespace

void write_voxels(const Grid& grid, const std::filesystem::path& path, const WriteSettings& settings,
                  Stream stream) {
  const Format& format = format_of(path);
  replace_file(path, [&](std::ostream& file) {
    try {
      detail::Output output(file);
      detail::Progress progress(settings.on_progress);
      format.write(detail::HostGrid(grid, stream), output, progress);
      output.flush();
    } catch (const Error& error) {
      throw Error(path.string() + ": " + error.what());
    }
  });
}

bool stores_colors(const std::filesystem::path& path) { return format_of(path).stores_colors; }

}  // namespace voxhood::io
