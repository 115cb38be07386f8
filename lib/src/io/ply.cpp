#include <algorithm>
#include <cmath>
#include <utility>

#include "io/limits.hpp"
#include "io/omissions.hpp"
#include "io/parsers.hpp"
#include "io/ply_textures.hpp"
#include "io/ply_values.hpp"
#include "io/polygons.hpp"

namespace voxhood::detail {
namespace ply {
namespace {

/// In a strip, this index starts a new one.
constexpr std::uint32_t kRestart = ~0U;

/// The spherical harmonic of degree 0.
constexpr double kConstantHarmonic = 0.28209479177387814;

/// Which properties of an element make its colour.
struct ColorSource {
  std::vector<Role> parts;  ///< Those that it has, or none without red.
  bool is_splat = false;
  double least_scale = 1;

  explicit ColorSource(const Element& element) {
    using enum Role;
    if (const Property* const first = element.find(red)) {
      least_scale = first->type < Type::float32 ? 255 : 1;
      parts = {red, green, blue, alpha};
      std::erase_if(parts, [&](Role role) { return element.find(role) == nullptr; });
    } else if (element.find(splat_red) != nullptr && element.find(splat_green) != nullptr &&
               element.find(splat_blue) != nullptr) {
      is_splat = true;
      parts = {splat_red, splat_green, splat_blue};
    }
  }
};

template <class Values>
class Reader {
 public:
  Reader(std::string_view file, const Header& header, const io::ReadSettings& settings)
      : header_(&header),
        settings_(&settings),
        values_(file, header),
        is_cloud_(std::ranges::none_of(
            header.elements, [](const Element& element) { return element.find(Role::corners) != nullptr; })),
        is_textured_(settings.reads_materials && !is_cloud_ && !header.images.empty()),
        textures_(header.images) {}

  /// Faces may come before their vertices, so they are triangulated last.
  io::Mesh read(const std::filesystem::path& folder) && {
    Progress progress(settings_->on_progress);
    const std::size_t bytes = values_.bytes_left();
    polygons_.vertices.reserve(header_->vertex_count);
    for (const Element& element : header_->elements) {
      const ColorSource source(element);
      scalars_.fill(NAN);
      scalar(Role::image) = 0;
      tex_coords_.clear();
      for (std::uint64_t record = 0; record < element.count; ++record) {
        read_record(element);
        if (element.kind == Kind::vertices) add_vertex(record, source);
        if (element.kind == Kind::faces) add_face(polygon_, source);
        if (element.kind == Kind::strips) add_strips(source);
        progress.at(bytes - values_.bytes_left(), bytes);
      }
    }
    values_.end_file();
    omissions_.report(polygons_.vertices.size(), *settings_);
    if (!settings_->reads_face_colors || !are_face_colors_valid_) polygons_.face_colors = {};
    if (!is_textured_) return triangulated(std::move(polygons_));
    return std::move(textures_).mesh_of(std::move(polygons_), folder, *settings_);
  }

 private:
  double& scalar(Role role) { return scalars_[static_cast<std::size_t>(role)]; }

  void read_record(const Element& element) {
    values_.start_record();
    for (const Property& property : element.properties) {
      if (property.count_type) {
        read_list(property, *property.count_type, element.kind);
      } else if (property.role <= Role::alpha) {
        scalar(property.role) = values_.take(property.type);
      } else if (property.role <= Role::splat_blue || (is_textured_ && property.role != Role::none)) {
        scalar(property.role) = values_.take_leniently(property.type);
      } else {
        values_.skip(property.type);
      }
    }
    const std::size_t extra = values_.skip_rest_of_record();
    if (extra == 0) return;
    // MeshLab declares a colour for the face, and then writes a list of its corners' colours.
    if (extra < 6 || element.kind == Kind::vertices || element.properties.back().role == Role::corners) {
      values_.refuse("there are more values than the header gives properties");
    }
    are_face_colors_valid_ = false;
  }

  [[noreturn]] void refuse_value(const char* before, double value, const std::string& after) const {
    std::string cause = before;
    append_number(value, cause);
    values_.refuse(cause + after);
  }

  void read_list(const Property& list, Type count_type, Kind kind) {
    const double count = values_.take(count_type);
    if (count != std::floor(count) || count < 0 || count > kMaxFileVertices) {
      refuse_value("a list cannot have ", count, " values");
    }
    if (list.role == Role::corners && count == 0) {
      values_.refuse("a face has no corners; the file is damaged");
    }
    if (list.role == Role::corners) polygon_.clear();
    if (list.role == Role::tex_coords) tex_coords_.clear();
    for (auto left = static_cast<std::size_t>(count); left > 0; --left) {
      if (list.role == Role::corners) {
        add_corner(values_.take(list.type), kind);
      } else if (list.role == Role::tex_coords && is_textured_) {
        tex_coords_.push_back(values_.take_leniently(list.type));
      } else {
        values_.skip(list.type);
      }
    }
  }

  void add_corner(double index, Kind kind) {
    if (kind == Kind::strips && index == -1) {
      polygon_.push_back(kRestart);
    } else if (index == std::floor(index) && index >= 0 &&
               index < static_cast<double>(header_->vertex_count)) {
      polygon_.push_back(static_cast<std::uint32_t>(index));
    } else {
      refuse_value("there is no vertex ", index,
                   " among the " + std::to_string(header_->vertex_count) + " vertices");
    }
  }

  void add_color(const ColorSource& source, std::size_t index, LooseColors& colors) {
    if (source.parts.empty()) return;
    LooseColor color = kNoColor;
    if (!std::ranges::all_of(source.parts, [&](Role role) { return std::isfinite(scalar(role)); })) {
      omissions_.skip_color();
    } else {
      for (const Role role : source.parts) {
        const auto part = static_cast<std::size_t>(role) -
                          static_cast<std::size_t>(source.is_splat ? Role::splat_red : Role::red);
        color[part] =
            loose(source.is_splat ? std::min(0.5 + kConstantHarmonic * scalar(role), 1.0) : scalar(role));
      }
    }
    colors.least_scale = source.least_scale;
    colors.set(index, color);
  }

  void add_vertex(std::uint64_t number, const ColorSource& source) {
    const Double3 vertex{scalar(Role::x), scalar(Role::y), scalar(Role::z)};
    if (!omissions_.keeps(vertex)) {
      if (is_cloud_) return;
      values_.refuse("a coordinate of vertex " + std::to_string(number) + " is not a finite number");
    }
    add_color(source, polygons_.vertices.size(), polygons_.vertex_colors);
    polygons_.vertices.push_back(vertex);
    if (is_textured_) textures_.add_vertex(scalar(Role::u), scalar(Role::v));
  }

  void add_face(std::span<const std::uint32_t> corners, const ColorSource& source) {
    if (!polygons_.add_face(corners)) return;
    add_color(source, polygons_.face_sizes.size() - 1, polygons_.face_colors);
    if (is_textured_) textures_.add_face(corners.size(), tex_coords_, scalar(Role::image));
  }

  void add_strips(const ColorSource& source) {
    std::size_t length = 0;
    for (std::size_t last = 0; last < polygon_.size(); ++last) {
      length = polygon_[last] == kRestart ? 0 : length + 1;
      if (length < 3) continue;
      const std::array corners{polygon_[last - 1 - length % 2], polygon_[last - 2 + length % 2],
                               polygon_[last]};
      // Repeated corners only join one strip to the next.
      if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0]) {
        add_face(corners, source);
      }
    }
  }

  const Header* header_;
  const io::ReadSettings* settings_;
  Values values_;
  bool is_cloud_;
  bool is_textured_;
  Textures textures_;
  Polygons polygons_;
  Omissions omissions_;
  bool are_face_colors_valid_ = true;

  // Of the last record.
  std::array<double, static_cast<std::size_t>(Role::corners)> scalars_{};
  std::vector<std::uint32_t> polygon_;
  std::vector<double> tex_coords_;
};

}  // namespace
}  // namespace ply

io::Mesh parse_ply(std::string_view file, const std::filesystem::path& folder,
                   const io::ReadSettings& settings) {
  const ply::Header header = ply::parse_header(file);
  return header.is_text ? ply::Reader<ply::TextValues>(file, header, settings).read(folder)
                        : ply::Reader<ply::BinaryValues>(file, header, settings).read(folder);
}

}  // namespace voxhood::detail
