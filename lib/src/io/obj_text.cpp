#include "io/obj_text.hpp"

#include <array>
#include <map>
#include <span>
#include <utility>

#include "io/foreign_formats.hpp"
#include "io/limits.hpp"
#include "io/mtl.hpp"
#include "io/text.hpp"

namespace voxhood::detail {
namespace {

using Words = std::span<const std::string_view>;

/// Returns whether the statement goes on in the next line.
bool append_words(std::string_view line, std::vector<std::string_view>& words) {
  line = without_comment(line);
  while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
  const bool continues = line.ends_with('\\');
  if (continues) line.remove_suffix(1);
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) words.push_back(word);
  return continues;
}

/// What may follow a corner's vertex index: "", "/2", "//3" or "/2/3".
bool is_attribute_list(std::string_view text) {
  return text.find_first_not_of("/-0123456789") == std::string_view::npos &&
         std::ranges::count(text, '/') <= 2;
}

/// Skipping a mistyped vertex as some unknown statement would shift every later index.
void check_keyword(std::string_view keyword, std::size_t line) {
  constexpr std::array<std::string_view, 5> kOtherVertexData{"vt", "vn", "vp", "vc", "vw"};
  const bool is_ascii = std::ranges::none_of(keyword, [](unsigned char letter) { return letter > 127; });
  const bool resembles_geometry =
      keyword.find_first_of("vVfF+-.0123456789") == 0 && std::ranges::count(kOtherVertexData, keyword) == 0;
  if (!is_ascii || resembles_geometry) {
    refuse_line(line, in_quotes(keyword) + " is not an OBJ statement; the formats that can be read are " +
                          std::string(kReadableFormats));
  }
  if (keyword == "surf") refuse_line(line, "free-form surfaces cannot be read; export them as polygons");
}

class ObjCleaner {
 public:
  CleanObj clean(std::string_view text, Progress& progress) && {
    std::vector<std::string_view> words;
    bool continues = false;
    for (Lines lines(text); !lines.is_done(); progress.at(text.size() - lines.rest().size(), text.size())) {
      const bool may_be_continuation = continues;
      const std::string_view from_here = lines.rest();
      const std::string_view whole = lines.take();
      words.clear();
      continues = append_words(whole, words);
      if (words.empty()) continue;
      const std::size_t line = lines.number();
      const std::string_view keyword = words.front();
      // Only these statements continue on the next line: others may just end in a Windows path.
      const bool is_face = keyword == "f" || keyword == "fo";
      while ((keyword == "v" || is_face) && continues) continues = append_words(lines.take(), words);
      if (keyword == "v") {
        add_vertex(Words(words).subspan(1), line);
      } else if (is_face) {
        add_face(Words(words).subspan(1), line);
      } else if (keyword == "vt") {
        if (clean_.tex_coords.size() < kMaxFileVertices) clean_.tex_coords.push_back(from_here);
      } else {
        if (!may_be_continuation) check_keyword(keyword, line);
        note(keyword, {std::to_address(keyword.end()), std::to_address(whole.end())});
      }
    }
    check_whole();
    return std::move(clean_);
  }

 private:
  void add_vertex(Words words, std::size_t line) {
    if (words.size() < 3) {
      refuse_line(line, "a vertex needs 3 coordinates, not " + std::to_string(words.size()));
    }
    if (words.size() == 5) refuse_line(line, "a vertex cannot have 5 numbers");
    // A weight or a colour may follow. If anything else does, the line is not what it seems.
    const bool has_color = words.size() == 6 || words.size() == 7;
    std::array<double, 7> numbers{};
    for (std::size_t index = 0; index < words.size(); ++index) {
      if (index >= 3 && !has_color) {
        decimals_.finite(words[index], line);
        continue;
      }
      numbers[index] = decimals_.any(words[index], line);
      if (index < 3 && !std::isfinite(numbers[index]) && !first_fault_) first_fault_ = {words[index], line};
    }
    const Double3 vertex{numbers[0], numbers[1], numbers[2]};
    if (!clean_.omissions.keeps(vertex)) return;
    if (has_color) {
      clean_.colors.set(clean_.vertices.size(),
                        clean_.omissions.color(std::span(numbers).subspan(3, words.size() - 3)));
    }
    clean_.vertices.push_back(vertex);
    check_limit(clean_.vertices.size(), kMaxFileVertices, "or more vertices");
  }

  void add_face(Words corners, std::size_t line) {
    if (corners.size() < 3) {
      refuse_line(line, "a face needs at least 3 corners, not " + std::to_string(corners.size()));
    }
    clean_.face_text += 'f';
    for (const std::string_view corner : corners) {
      const std::string_view vertex = corner.substr(0, corner.find('/'));
      int index = 0;
      if (!parse_integer(vertex, index) || index == 0 || !is_attribute_list(corner.substr(vertex.size()))) {
        refuse_line(line, in_quotes(corner) + " is not a vertex index; they count from 1");
      }
      clean_.face_text.append(" ").append(vertex);
      const std::string_view tex_coord =
          corner.substr(0, corner.find('/', vertex.size() + 1)).substr(vertex.size());
      // An index that might not fit an int is past the limit too.
      if (tex_coord.size() > 1) clean_.face_text.append(tex_coord.size() <= 10 ? tex_coord : "/999999999");
    }
    clean_.face_text += '\n';
    clean_.faces.push_back({line, static_cast<std::uint32_t>(clean_.vertices.size()),
                            static_cast<std::uint32_t>(clean_.tex_coords.size()), current_material()});
    check_limit(clean_.faces.size(), kMaxFileTriangles, "or more faces");
  }

  std::uint32_t current_material() {
    if (!material_) {
      const auto [found, is_new] =
          materials_.try_emplace(material_name_, static_cast<std::uint32_t>(materials_.size()));
      if (is_new) clean_.material_names.push_back(material_name_);
      material_ = found->second;
    }
    return *material_;
  }

  void note(std::string_view keyword, std::string_view rest) {
    if (keyword == "mtllib") clean_.libraries.push_back(name_in_statement(rest));
    if (keyword == "usemtl") {
      material_name_ = name_in_statement(rest);
      material_.reset();
    }
    has_curves_ = has_curves_ || keyword == "l" || keyword == "curv";
  }

  void check_whole() const {
    // Only a cloud can do without a vertex, since faces refer to them by number.
    if (first_fault_ && !clean_.faces.empty()) refuse_number(first_fault_->first, first_fault_->second);
    if (has_curves_ && clean_.faces.empty()) throw Error("it has no faces, only lines or curves");
    if (clean_.vertices.empty() && !first_fault_) {
      throw Error("it has no vertices: it is empty, or in none of the formats " +
                  std::string(kReadableFormats));
    }
  }

  CleanObj clean_;
  Decimals decimals_;
  bool has_curves_ = false;

  /// The first coordinate that is not finite, and its line.
  std::optional<std::pair<std::string_view, std::size_t>> first_fault_;

  std::string_view material_name_;
  std::optional<std::uint32_t> material_;  ///< None until a face uses that name.
  std::map<std::string_view, std::uint32_t> materials_;
};

}  // namespace

CleanObj clean_obj(std::string_view text, Progress& progress) { return ObjCleaner().clean(text, progress); }

std::optional<TexCoord> read_tex_coord(std::string_view text) {
  Lines lines(text);
  std::vector<std::string_view> words;
  words.reserve(4);
  bool continues = append_words(lines.take(), words);
  // It needs three words at most, so further lines cannot matter.
  for (int line = 0; line < 2 && continues; ++line) continues = append_words(lines.take(), words);
  if (words.size() < 2) return std::nullopt;
  const std::optional<double> u = number_in(words[1]);
  const std::optional<double> v = words.size() > 2 ? number_in(words[2]) : 0;
  return u && v ? upward_tex_coord(*u, *v) : std::nullopt;
}

}  // namespace voxhood::detail
