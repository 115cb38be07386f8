// Each triangle of an STL file has its own vertices. They are not welded, since the voxeliser matches them by
// position.
#include <cmath>
#include <numeric>
#include <utility>

#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/loose_colors.hpp"
#include "io/parsers.hpp"
#include "io/text.hpp"
#include "io/triangulate.hpp"

namespace voxhood::detail {
namespace {

constexpr std::size_t kCountOffset = 80;
constexpr std::size_t kHeaderBytes = 84;
constexpr std::size_t kTriangleBytes = 50;

bool fills(std::string_view file, bool is_big_endian) {
  return file.size() >= kHeaderBytes &&
         file.size() - kHeaderBytes ==
             value_at<std::uint32_t>(file, kCountOffset, is_big_endian) * kTriangleBytes;
}

/// Nothing marks the end of the triangles, so damage shows only in what lies around it.
void check_ends(std::string_view claimed, std::string_view rest) {
  const bool is_padding =
      rest.find_first_not_of(std::string_view("\0\x1a\r\n ", 5)) == std::string_view::npos;
  if (!is_padding && !rest.starts_with("endsolid")) {
    refuse_offset(claimed.size(), "more follows the triangles that the header claims");
  }
  std::size_t pairs = 0;
  for (std::size_t at = rest.empty() ? claimed.size() : claimed.find("\r\n"); at < claimed.size();
       at = claimed.find("\r\n", at + 1)) {
    ++pairs;
  }
  if (pairs > 0 && pairs == rest.size() && std::cmp_equal(std::ranges::count(claimed, '\n'), pairs)) {
    refuse_offset(claimed.find("\r\n"), "it is damaged, as by a transfer as text");
  }
  if (const std::size_t zeros = claimed.find_last_not_of('\0') + 1; claimed.size() - zeros >= 4096) {
    refuse_offset(zeros, "it is damaged: the triangles from here on are all zeros");
  }
}

std::size_t checked_count(std::string_view file, bool is_big_endian) {
  if (file.size() < kHeaderBytes) {
    refuse_offset(file.size(), "it is truncated within the header of a binary STL");
  }
  const std::size_t max_count = (file.size() - kHeaderBytes) / kTriangleBytes;
  std::size_t count = value_at<std::uint32_t>(file, kCountOffset, is_big_endian);
  // A program that writes to a pipe cannot go back to fill the count in.
  if (count == 0 && kHeaderBytes + max_count * kTriangleBytes == file.size()) count = max_count;
  if (count > max_count) {
    refuse_offset(file.size(), "it is truncated: the header claims " + std::to_string(count) +
                                   " triangles, but there are bytes for " + std::to_string(max_count));
  }
  const std::size_t end = kHeaderBytes + count * kTriangleBytes;
  check_ends(file.substr(0, end), file.substr(end));
  if (count == 0) throw Error("it has no triangles");
  check_limit(count, kMaxFileTriangles, "triangles");
  return count;
}

/// VisCAM sets the top bit for a colour, and has blue lowest. Magics clears it, has red lowest, and puts a
/// colour for the others in the header.
std::vector<Color> colors_of(std::string_view file, std::size_t count, bool is_big_endian) {
  const std::size_t magics = file.substr(0, kCountOffset - 4).find("COLOR=");
  const bool is_magics = magics != std::string_view::npos;
  Color plain = is_magics ? value_at<Color>(file, magics + 6) : kWhite;
  plain.alpha = 255;
  std::vector<Color> colors;
  for (std::size_t triangle = 0; triangle < count; ++triangle) {
    const auto word =
        value_at<std::uint16_t>(file, kHeaderBytes + triangle * kTriangleBytes + 48, is_big_endian);
    if ((word >> 15 != 0) == is_magics) continue;
    const auto part = [&](int lowest_bit) { return byte_of_share((word >> lowest_bit & 31) / 31.0); };
    colors.resize(3 * triangle, plain);
    colors.insert(colors.end(), 3, {part(is_magics ? 0 : 10), part(5), part(is_magics ? 10 : 0), 255});
  }
  if (is_magics || !colors.empty()) colors.resize(3 * count, plain);
  return colors;
}

/// Goes by words, since programs differ in where they break lines.
class TextStl {
 public:
  explicit TextStl(std::string_view text) : lines_(text), bytes_(text.size()) {}

  io::Mesh read(Progress& progress) && {
    bool is_in_solid = false;
    for (std::string word = keyword(); !word.empty(); word = keyword()) {
      if (word == "facet") {
        read_facet();
      } else if (word.starts_with("solid") || word.starts_with("endsolid")) {
        is_in_solid = word.starts_with("solid");
        skip_name();
      } else if (word == "color") {
        line_ = {};
      } else {
        refuse(R"("facet" or "endsolid")", word);
      }
      progress.at(bytes_ - lines_.rest().size(), bytes_);
    }
    if (is_in_solid) refuse("\"endsolid\"", "");
    if (mesh_.indices.empty()) throw Error("it has no triangles");
    return std::move(mesh_);
  }

 private:
  /// Empty at the end of the file.
  std::string_view next_word() {
    std::string_view word = take_word(line_);
    while (word.empty() && !lines_.is_done()) word = take_word(line_ = lines_.take());
    return word;
  }

  std::string keyword() {
    const std::string word = lower_case(next_word());
    return word == "end" ? word + lower_case(take_word(line_)) : word;
  }

  [[noreturn]] void refuse(const std::string& expected, std::string_view found) const {
    refuse_line(lines_.number(),
                "expected " + expected +
                    (found.empty() ? ", but the file is truncated" : ", not " + in_quotes(found)));
  }

  /// A name takes the rest of the line, unless the file is all one line.
  void skip_name() {
    for (std::string_view ahead = line_; !ahead.empty(); line_ = ahead) {
      if (lower_case(take_word(ahead)) != "facet") continue;
      if (std::string_view after = ahead; lower_case(take_word(after)) == "normal") return;
    }
  }

  double coordinate() {
    const std::string_view word = next_word();
    if (word.empty()) refuse("a coordinate", word);
    return decimals_.finite(word, lines_.number());
  }

  void read_facet() {
    std::string word = keyword();
    // The normal is often wrong or not a number, and says nothing that the corners do not.
    for (int skipped = 0; skipped < 6 && word != "vertex"; ++skipped) word = keyword();
    polygon_.clear();
    for (; word == "vertex" && polygon_.size() < 4; word = keyword()) {
      polygon_.push_back(static_cast<std::uint32_t>(mesh_.vertices.size()));
      const Double3 vertex{coordinate(), coordinate(), coordinate()};
      mesh_.vertices.push_back(vertex);
    }
    if (polygon_.size() < 3) refuse("\"vertex\"", word);
    if (word == "endloop") word = keyword();
    if (word != "endfacet") refuse(R"("endloop" and "endfacet")", word);
    triangulate(polygon_, {}, mesh_);
  }

  Lines lines_;
  std::size_t bytes_;
  std::string_view line_;
  Decimals decimals_;
  std::vector<std::uint32_t> polygon_;
  io::Mesh mesh_;
};

}  // namespace

bool has_size_of_binary_stl(std::string_view file) { return fills(file, false) || fills(file, true); }

io::Mesh parse_binary_stl(std::string_view file, Progress& progress) {
  const bool is_big_endian = !fills(file, false) && fills(file, true);
  const std::size_t count = checked_count(file, is_big_endian);
  io::Mesh mesh{.vertices = {},
                .indices = std::vector<std::uint32_t>(3 * count),
                .colors = colors_of(file, count, is_big_endian)};
  std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
  mesh.vertices.reserve(3 * count);
  for (std::size_t triangle = 0; triangle < count; ++triangle) {
    const auto coordinate = [&](std::size_t number) {
      const std::size_t offset = kHeaderBytes + triangle * kTriangleBytes + 4 * number;
      const auto value = value_at<float>(file, offset, is_big_endian);
      if (!std::isfinite(value)) {
        refuse_offset(offset,
                      "a coordinate of triangle " + std::to_string(triangle) + " is not a finite number");
      }
      return value;
    };
    for (std::size_t x = 3; x < 12; x += 3) {
      mesh.vertices.emplace_back(coordinate(x), coordinate(x + 1), coordinate(x + 2));
    }
    progress.at(triangle, count);
  }
  return mesh;
}

io::Mesh parse_text_stl(std::string_view text, Progress& progress) { return TextStl(text).read(progress); }

}  // namespace voxhood::detail
