#include <algorithm>
#include <cmath>
#include <utility>

#include "io/limits.hpp"
#include "io/loose_colors.hpp"
#include "io/parsers.hpp"
#include "io/ply_values.hpp"
#include "io/triangulate.hpp"

namespace voxhood::detail {
namespace ply {
namespace {

/// In a strip, this index starts a new one.
constexpr std::uint32_t kRestart = ~0U;

struct Colors {
  std::vector<LooseColor> values;
  double least_scale = 1;

  void add(const Property& red, const LooseColor& color) {
    least_scale = red.type < Type::float32 ? 255 : 1;
    values.push_back(color);
  }

  [[nodiscard]] std::vector<Color> finished() const { return scaled(values, least_scale); }
};

/// Faces may come before their vertices, so they are triangulated last.
struct Contents {
  std::vector<Double3> vertices;
  std::vector<std::uint32_t> corners;
  std::vector<std::uint32_t> face_sizes;
  Colors vertex_colors;
  Colors face_colors;
  bool are_face_colors_valid = true;
};

template <class Values>
class Reader {
 public:
  Reader(std::string_view file, const Header& header) : header_(&header), values_(file, header) {}

  Contents read(Progress& progress) && {
    const std::size_t bytes = values_.bytes_left();
    contents_.vertices.reserve(header_->vertex_count);
    is_cloud_ = std::ranges::none_of(
        header_->elements, [](const Element& element) { return element.find(Role::corners) != nullptr; });
    for (const Element& element : header_->elements) {
      const Property* const red = element.find(Role::red);
      for (std::uint64_t record = 0; record < element.count; ++record) {
        read_record(element);
        if (element.kind == Kind::vertices) add_vertex(record, red);
        if (element.kind == Kind::faces) add_face(polygon_, red);
        if (element.kind == Kind::strips) add_strips(red);
        progress.at(bytes - values_.bytes_left(), bytes);
      }
    }
    values_.end_file();
    return std::move(contents_);
  }

 private:
  void read_record(const Element& element) {
    values_.start_record();
    color_ = kNoColor;
    for (const Property& property : element.properties) {
      const auto role = static_cast<std::size_t>(property.role);
      if (property.count_type) {
        read_list(property, *property.count_type, element.kind);
      } else if (property.role == Role::none) {
        values_.skip(property.type);
      } else if (property.role <= Role::z) {
        position_[role] = values_.take(property.type);
      } else {
        color_[role - position_.size()] = loose(values_.take(property.type));
      }
    }
    const std::size_t extra = values_.skip_rest_of_record();
    if (extra == 0) return;
    // MeshLab declares a colour for the face, and then writes a list of its corners' colours.
    if (extra < 6 || element.kind == Kind::vertices || element.properties.back().role == Role::corners) {
      values_.refuse("there are more values than the header gives properties");
    }
    contents_.are_face_colors_valid = false;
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
    for (auto left = static_cast<std::size_t>(count); left > 0; --left) {
      if (list.role != Role::corners) {
        values_.skip(list.type);
        continue;
      }
      const double index = values_.take(list.type);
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
  }

  void add_vertex(std::uint64_t number, const Property* red) {
    // Scanners mark a ray that hit nothing with NaN coordinates.
    if (is_cloud_ && std::ranges::all_of(position_, [](double value) { return std::isnan(value); })) return;
    if (!std::ranges::all_of(position_, [](double value) { return std::isfinite(value); })) {
      values_.refuse("a coordinate of vertex " + std::to_string(number) + " is not a finite number");
    }
    contents_.vertices.emplace_back(position_[0], position_[1], position_[2]);
    if (red != nullptr) contents_.vertex_colors.add(*red, color_);
  }

  void add_face(std::span<const std::uint32_t> corners, const Property* red) {
    if (corners.size() < 3) return;
    contents_.corners.insert(contents_.corners.end(), corners.begin(), corners.end());
    if (red != nullptr) {
      contents_.face_colors.values.resize(contents_.face_sizes.size(), kNoColor);
      contents_.face_colors.add(*red, color_);
    }
    contents_.face_sizes.push_back(static_cast<std::uint32_t>(corners.size()));
    check_limit(contents_.face_sizes.size(), kMaxFileTriangles, "faces");
  }

  void add_strips(const Property* red) {
    std::size_t length = 0;
    for (std::size_t last = 0; last < polygon_.size(); ++last) {
      length = polygon_[last] == kRestart ? 0 : length + 1;
      if (length < 3) continue;
      const std::array corners{polygon_[last - 1 - length % 2], polygon_[last - 2 + length % 2],
                               polygon_[last]};
      // Repeated corners only join one strip to the next.
      if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0]) {
        add_face(corners, red);
      }
    }
  }

  const Header* header_;
  Values values_;
  Contents contents_;
  bool is_cloud_ = false;

  // Of the last record.
  std::array<double, 3> position_{};
  LooseColor color_{};
  std::vector<std::uint32_t> polygon_;
};

/// Colours belong to vertices, so each face gets vertices of its own.
void spread_face_colors(Contents& contents, io::Mesh& mesh) {
  check_limit(contents.corners.size(), kMaxFileVertices, "corners of coloured faces");
  contents.face_colors.values.resize(contents.face_sizes.size(), kNoColor);
  const std::vector<Color> colors = contents.face_colors.finished();
  for (std::size_t face = 0; face < colors.size(); ++face) {
    mesh.colors.insert(mesh.colors.end(), contents.face_sizes[face], colors[face]);
  }
  const std::vector<Double3> shared = std::exchange(mesh.vertices, {});
  for (std::uint32_t& corner : contents.corners) {
    mesh.vertices.push_back(shared[corner]);
    corner = static_cast<std::uint32_t>(mesh.vertices.size() - 1);
  }
}

io::Mesh mesh_of(Contents contents) {
  if (contents.vertices.empty()) throw Error("it has no vertices that are numbers");
  io::Mesh mesh{std::move(contents.vertices), {}, contents.vertex_colors.finished()};
  if (mesh.colors.empty() && contents.are_face_colors_valid && !contents.face_colors.values.empty()) {
    spread_face_colors(contents, mesh);
  }
  mesh.indices.reserve(3 * (contents.corners.size() - 2 * contents.face_sizes.size()));
  std::span<const std::uint32_t> corners = contents.corners;
  for (const std::uint32_t size : contents.face_sizes) {
    triangulate(corners.first(size), mesh.vertices, mesh.indices);
    corners = corners.subspan(size);
  }
  return mesh;
}

}  // namespace
}  // namespace ply

io::Mesh parse_ply(std::string_view file, Progress& progress, bool reads_face_colors) {
  const ply::Header header = ply::parse_header(file);
  ply::Contents contents = header.is_text ? ply::Reader<ply::TextValues>(file, header).read(progress)
                                          : ply::Reader<ply::BinaryValues>(file, header).read(progress);
  if (!reads_face_colors) contents.face_colors = {};
  return ply::mesh_of(std::move(contents));
}

}  // namespace voxhood::detail
