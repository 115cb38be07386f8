#include "io/obj_text.hpp"

#include <array>
#include <span>

#include "io/limits.hpp"
#include "io/text.hpp"

namespace voxhood::detail {
namespace {

using Words = std::span<const std::string_view>;

/// Old Windows programs print infinity and NaN as 1.#INF and -1.#IND, which must not be cut to numbers.
bool is_in_number(std::string_view line, std::size_t hash) {
  return line.substr(0, hash).ends_with("1.") || line.substr(0, hash).ends_with("1,");
}

std::string_view without_comment(std::string_view line) {
  std::size_t comment = line.find('#');
  while (comment != std::string_view::npos && is_in_number(line, comment)) {
    comment = line.find('#', comment + 1);
  }
  return line.substr(0, comment);
}

/// Returns whether the statement goes on in the next line.
bool append_words(std::string_view line, std::vector<std::string_view>& words) {
  line = without_comment(line);
  while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
  const bool continues = line.ends_with('\\');
  if (continues) line.remove_suffix(1);
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) words.push_back(word);
  return continues;
}

void add_vertex(Words numbers, std::size_t line, Decimals& decimals, CleanObj& clean) {
  if (numbers.size() < 3) {
    refuse_line(line, "a vertex needs 3 coordinates, not " + std::to_string(numbers.size()));
  }
  if (numbers.size() == 5) refuse_line(line, "a vertex cannot have 5 numbers");
  clean.text += 'v';
  LooseColor color = kNoColor;
  // A weight or a colour may follow. If anything else does, the line is not what it seems.
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const double number = decimals.finite(numbers[index], line);
    if (index < 3) append_number(number, clean.text += ' ');
    if (index >= 3 && index < 7) color[index - 3] = loose(number);
  }
  clean.text += '\n';
  if (numbers.size() == 6 || numbers.size() == 7) {
    clean.colors.resize(clean.vertices, kNoColor);
    clean.colors.push_back(color);
  }
  check_limit(++clean.vertices, kMaxFileVertices, "or more vertices");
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
    refuse_line(line,
                in_quotes(keyword) + " is not an OBJ statement, nor is the file STL, PLY, glTF or binvox");
  }
  if (keyword == "surf") refuse_line(line, "free-form surfaces cannot be read; export them as polygons");
}

void add_face(Words corners, std::size_t line, CleanObj& clean) {
  if (corners.size() < 3) {
    refuse_line(line, "a face needs at least 3 corners, not " + std::to_string(corners.size()));
  }
  clean.text += 'f';
  for (const std::string_view corner : corners) {
    const std::string_view vertex = corner.substr(0, corner.find('/'));
    int index = 0;
    if (!parse_integer(vertex, index) || index == 0 || !is_attribute_list(corner.substr(vertex.size()))) {
      refuse_line(line, in_quotes(corner) + " is not a vertex index; they count from 1");
    }
    clean.text.append(" ").append(vertex);
  }
  clean.text += '\n';
  clean.face_lines.push_back(line);
}

}  // namespace

CleanObj clean_obj(std::string_view text, Progress& progress) {
  CleanObj clean;
  Decimals decimals;
  std::vector<std::string_view> words;
  bool continues = false;
  bool has_curves = false;
  for (Lines lines(text); !lines.is_done(); progress.at(text.size() - lines.rest().size(), text.size())) {
    const bool may_be_continuation = continues;
    words.clear();
    continues = append_words(lines.take(), words);
    if (words.empty()) continue;
    const std::size_t line = lines.number();
    const std::string_view keyword = words.front();
    // Only these statements continue on the next line: others may just end in a Windows path.
    const bool is_face = keyword == "f" || keyword == "fo";
    while ((keyword == "v" || is_face) && continues) continues = append_words(lines.take(), words);
    if (keyword == "v") {
      add_vertex(Words(words).subspan(1), line, decimals, clean);
    } else if (is_face) {
      add_face(Words(words).subspan(1), line, clean);
    } else if (!may_be_continuation) {
      check_keyword(keyword, line);
    }
    has_curves = has_curves || keyword == "l" || keyword == "curv";
  }
  if (has_curves && clean.face_lines.empty()) throw Error("it has no faces, only lines or curves");
  return clean;
}

}  // namespace voxhood::detail
