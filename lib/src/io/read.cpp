#include "voxhood/io/read.hpp"

#include "io/bytes.hpp"
#include "io/encoding.hpp"
#include "io/foreign_formats.hpp"
#include "io/gltf/parse.hpp"
#include "io/parsers.hpp"
#include "io/path_names.hpp"
#include "io/text.hpp"
#include "io/vox/read.hpp"

namespace voxhood {
namespace detail {
namespace {

std::string first_word(std::string_view text) { return lower_case(take_word(text).substr(0, 16)); }

[[noreturn]] void refuse_format(std::string_view file) {
  std::string what = "it is in no known format";
  if (file.starts_with("\x1f\x8b") || file.starts_with("PK\x03\x04")) what = "it is compressed or an archive";
  throw Error(what + "; the formats that can be read are " + std::string(kReadableFormats));
}

bool has_extension(const std::filesystem::path& path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, lower_case(detail::text_of(path.extension()))) > 0;
}

/// Whether it is a binary STL with a few bytes after its triangles.
bool is_padded_stl(std::string_view file) {
  if (file.size() < 84) return false;
  const std::uint64_t count = value_at<std::uint32_t>(file, 80);
  return count > 0 && count == (file.size() - 84) / 50;
}

bool is_binary(std::string_view text) {
  // Zeros at the end may be padding, but no text ends before the count of a binary STL.
  const std::size_t end = std::max<std::size_t>(text.find_last_not_of(std::string_view("\0\x1a\r\n", 4)) + 1,
                                                text.size() >= 84 && text.find('\n') > 80 ? 84 : 0);
  return text.substr(0, std::min<std::size_t>(end, 1024)).find('\0') != std::string_view::npos;
}

/// A file whose zeros are not those of UTF-16, PLY or PCD can only be a damaged or padded binary STL.
io::Mesh parse_as_binary_stl(std::string_view file, const std::filesystem::path& path, Progress& progress) {
  if (!has_extension(path, {".stl"}) && !first_word(file).starts_with("solid") && !is_padded_stl(file)) {
    refuse_format(file);
  }
  return parse_binary_stl(file, progress);
}

io::Model parse_text(std::string_view text, const std::filesystem::path& path,
                     const io::ReadSettings& settings) {
  const std::string word = first_word(text);
  if (word.starts_with('{')) return parse_gltf(text, path.parent_path(), settings);
  if (word.starts_with("solid") || word == "facet") {
    Progress progress(settings.on_progress);
    return io::Model(parse_text_stl(text, progress));
  }
  if (!looks_like_xyz(text, has_extension(path, {".xyz", ".pts", ".asc", ".csv", ".tsv"}))) {
    return io::Model(parse_obj(text, path.parent_path(), settings));
  }
  // OFF's keyword is optional, and without it the file starts as a table does.
  return io::Model(has_extension(path, {".off"}) ? parse_off(text, settings) : parse_xyz(text, settings));
}

/// In the order of io::Contents.
constexpr std::array kContentNames{"a mesh", "voxels", "a distance field"};

[[noreturn]] void refuse_contents(const io::Contents& contents, const std::filesystem::path& path,
                                  const std::string& wanted) {
  throw Error(detail::text_of(path) + ": it holds " + kContentNames.at(contents.index()) + ", not " + wanted +
              (std::holds_alternative<DistanceField>(contents) ? "; io::read_field reads it" : ""));
}

template <class Wanted>
Wanted only(io::Contents contents, const std::filesystem::path& path, const std::string& wanted) {
  if (!std::holds_alternative<Wanted>(contents)) refuse_contents(contents, path, wanted);
  return std::get<Wanted>(std::move(contents));
}

}  // namespace

io::Contents parse_any(std::string_view file, const std::filesystem::path& path,
                       const io::ReadSettings& settings, Stream stream) {
  Progress progress(settings.on_progress);
  if (file.starts_with(kVxhMagic.substr(0, 4))) return parse_vxh(file, settings, stream);
  if (file.starts_with("#binvox") && !has_size_of_binary_stl(file)) {
    return parse_binvox(file, settings, stream);
  }
  if (file.starts_with("glTF") && file.size() > 7 && file[7] == 0) {
    return parse_gltf(file, path.parent_path(), settings);
  }
  if (file.starts_with("VOX ") && file.size() >= 12 && file.substr(8, 4) == "MAIN") {
    return parse_vox(file, settings, stream);
  }
  // A binary STL's header may hold any text.
  if (has_size_of_binary_stl(file)) return io::Model(parse_binary_stl(file, progress));

  if (file.starts_with("VOX ")) return parse_vox(file, settings, stream);

  std::string scratch;
  const std::string_view text = decoded(file, scratch);
  if (first_word(text) == "ply") return io::Model(parse_ply(text, path.parent_path(), settings));
  if (starts_as_pcd(text)) return io::Model(parse_pcd(text, settings));
  if (!is_padded_stl(file)) {
    refuse_if_foreign(text, path);
    // Binary OFF is refused by its parser.
    if (starts_as_off(text)) {
      return io::Model(parse_off(is_binary(text) ? text : without_padding(text), settings));
    }
  }
  if (is_binary(text)) return io::Model(parse_as_binary_stl(file, path, progress));
  return parse_text(without_padding(text), path, settings);
}

}  // namespace detail

namespace io {

Contents read_any(const std::filesystem::path& path, const ReadSettings& settings, Stream stream) {
  ReadSettings named = settings;
  named.on_warning = [&](const std::string& words) {
    if (settings.on_warning) settings.on_warning(detail::text_of(path) + ": " + words);
  };
  try {
    return detail::parse_any(detail::read_bytes(path), path, named, stream);
  } catch (const Error& error) {
    throw Error(detail::text_of(path) + ": " + error.what());
  }
}

std::variant<Model, Grid> read(const std::filesystem::path& path, const ReadSettings& settings,
                               Stream stream) {
  Contents contents = read_any(path, settings, stream);
  if (auto* const model = std::get_if<Model>(&contents)) return std::move(*model);
  return detail::only<Grid>(std::move(contents), path, "a mesh or voxels");
}

Mesh read_mesh(const std::filesystem::path& path, const ReadSettings& settings) {
  return read_model(path, settings).merged();
}

Model read_model(const std::filesystem::path& path, const ReadSettings& settings) {
  return detail::only<Model>(read_any(path, settings), path, "a mesh");
}

Grid read_voxels(const std::filesystem::path& path, const ReadSettings& settings, Stream stream) {
  return detail::only<Grid>(read_any(path, settings, stream), path, "voxels");
}

DistanceField read_field(const std::filesystem::path& path, const ReadSettings& settings, Stream stream) {
  return detail::only<DistanceField>(read_any(path, settings, stream), path, "a distance field");
}

}  // namespace io
}  // namespace voxhood
