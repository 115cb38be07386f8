// Geomview's Object File Format. A vertex or a face is one line, so that a missing value cannot shift the
// later ones.
#include <utility>

#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/omissions.hpp"
#include "io/parsers.hpp"
#include "io/polygons.hpp"
#include "io/text.hpp"

namespace voxhood::detail {
namespace {

/// What the keyword, [ST][C][N][4][n]OFF, says of each vertex.
struct OffKeyword {
  bool has_tex_coords = false;
  bool has_normals = false;
  bool has_color_before_normal = false;  ///< As MeshLab writes it, under the keyword NC[ST]OFF.
  bool has_three_dimensions = true;
  std::size_t length = 0;
};

std::optional<OffKeyword> off_keyword(std::string_view word) {
  const std::string lower = lower_case(word.substr(0, 16));
  const std::size_t off = lower.find("off");
  if (off == std::string::npos || lower.find_first_not_of("stcn4") != off) return std::nullopt;
  // ModelNet has no space before the counts.
  if (off + 3 < lower.size() && !is_digit(lower[off + 3])) return std::nullopt;
  const std::string_view prefix = std::string_view(lower).substr(0, off);
  return OffKeyword{.has_tex_coords = prefix.find("st") != std::string_view::npos,
                    .has_normals = prefix.find('n') != std::string_view::npos,
                    .has_color_before_normal = prefix.starts_with("nc"),
                    .has_three_dimensions = prefix.find('4') == std::string_view::npos &&
                                            !word.substr(0, off + 3).ends_with("nOFF"),
                    .length = off + 3};
}

class OffReader {
 public:
  explicit OffReader(std::string_view text) : lines_(text), bytes_(text.size()) {}

  io::Mesh read(const io::ReadSettings& settings) && {
    Progress progress(settings.on_progress);
    read_header();
    polygons_.vertices.reserve(vertex_count_);
    for (std::uint64_t record = 0; record < vertex_count_ + face_count_; ++record) {
      if (!find_line()) refuse("it is truncated: the header claims more lines");
      if (record < vertex_count_) {
        read_vertex();
      } else {
        read_face();
      }
      progress.at(bytes_ - lines_.rest().size(), bytes_);
    }
    // A few programs list the edges too.
    for (std::uint64_t edge = 0; find_line(); ++edge) {
      read_numbers();
      if (edge == edge_count_ || numbers_.size() != 2) refuse("there are more lines than the header claims");
    }
    omissions_.report(polygons_.vertices.size(), settings);
    if (!settings.reads_face_colors) polygons_.face_colors = {};
    return triangulated(std::move(polygons_));
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const { refuse_line(lines_.number(), cause); }

  bool find_line() {
    line_ = {};
    while (line_.empty() && !lines_.is_done()) line_ = trimmed(without_comment(lines_.take()));
    return !line_.empty();
  }

  std::uint64_t take_count(const char* things) {
    std::uint64_t count = 0;
    if (const std::string_view word = take_word(line_); !parse_integer(word, count)) {
      refuse(in_quotes(word) + " is not a count of " + things);
    }
    return count;
  }

  void read_header() {
    if (!find_line()) throw Error("it is empty");
    std::string_view ahead = line_;
    keyword_ = off_keyword(take_word(ahead)).value_or(OffKeyword{});
    if (!keyword_.has_three_dimensions) refuse("only OFF files of three dimensions can be read");
    line_.remove_prefix(keyword_.length);
    if (lower_case(trimmed(line_)) == "binary") {
      refuse("binary OFF cannot be read; save it as text or as PLY");
    }
    if (line_.empty() && !find_line()) refuse("it is truncated before the counts");
    vertex_count_ = take_count("vertices");
    face_count_ = take_count("faces");
    if (!line_.empty()) edge_count_ = take_count("edges");
    if (!line_.empty()) refuse("there are more than three counts");
    check_limit(vertex_count_, kMaxFileVertices, "vertices");
    check_limit(face_count_, kMaxFileTriangles, "faces");
    if (5 * vertex_count_ + face_count_ > lines_.rest().size()) {
      refuse("it is truncated: the header claims " + std::to_string(vertex_count_) + " vertices and " +
             counted(face_count_, "face") + ", but only " + std::to_string(lines_.rest().size()) +
             " bytes follow");
    }
  }

  void read_numbers() {
    numbers_.clear();
    while (!line_.empty()) numbers_.push_back(decimals_.any(take_word(line_), lines_.number()));
  }

  void read_vertex() {
    read_numbers();
    const std::size_t color_start = keyword_.has_normals && !keyword_.has_color_before_normal ? 6 : 3;
    const std::size_t needed = (keyword_.has_normals ? 6U : 3U) + (keyword_.has_tex_coords ? 2U : 0U);
    if (numbers_.size() < needed || numbers_.size() == needed + 2 || numbers_.size() > needed + 4) {
      refuse("a vertex needs " + std::to_string(needed) + " numbers and perhaps a colour, not " +
             counted(numbers_.size(), "number"));
    }
    const Double3 vertex{numbers_[0], numbers_[1], numbers_[2]};
    if (!omissions_.keeps(vertex)) {
      if (face_count_ > 0) refuse("a coordinate is not a finite number");
      return;
    }
    // Not every program that writes colours says COFF. One number alone is a position in a colour map.
    if (numbers_.size() > needed + 1) {
      polygons_.vertex_colors.set(polygons_.vertices.size(), omissions_.color(std::span(numbers_).subspan(
                                                                 color_start, numbers_.size() - needed)));
    }
    polygons_.vertices.push_back(vertex);
  }

  void read_face() {
    const std::uint64_t size = take_count("corners");
    polygon_.clear();
    while (polygon_.size() < size) {
      const std::string_view word = take_word(line_);
      if (word.empty()) refuse("the face has fewer than its " + std::to_string(size) + " corners");
      std::uint32_t index = 0;
      if (!parse_integer(word, index) || index >= vertex_count_) {
        refuse("there is no vertex " + in_quotes(word) + " among the " + std::to_string(vertex_count_) +
               " vertices, which count from 0");
      }
      polygon_.push_back(index);
    }
    read_numbers();
    if (numbers_.size() == 2 || numbers_.size() > 4) {
      refuse("a face's colour cannot have " + std::to_string(numbers_.size()) + " numbers");
    }
    if (polygons_.add_face(polygon_) && numbers_.size() > 1) {
      polygons_.face_colors.set(polygons_.face_sizes.size() - 1, omissions_.color(numbers_));
    }
  }

  Lines lines_;
  std::size_t bytes_;
  std::string_view line_;  ///< What is left of it, without spaces at its end.
  Decimals decimals_;

  OffKeyword keyword_;
  std::uint64_t vertex_count_ = 0;
  std::uint64_t face_count_ = 0;
  std::uint64_t edge_count_ = 0;

  Polygons polygons_;
  Omissions omissions_;
  std::vector<double> numbers_;
  std::vector<std::uint32_t> polygon_;
};

}  // namespace

bool starts_as_off(std::string_view text) {
  for (Lines lines(text); !lines.is_done();) {
    std::string_view line = without_comment(lines.take());
    if (const std::string_view word = take_word(line); !word.empty()) return off_keyword(word).has_value();
  }
  return false;
}

io::Mesh parse_off(std::string_view text, const io::ReadSettings& settings) {
  return OffReader(text).read(settings);
}

}  // namespace voxhood::detail
