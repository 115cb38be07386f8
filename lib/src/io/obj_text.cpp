#include "io/obj_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "voxhood/error.hpp"

namespace voxhood::detail {
namespace {

using Words = std::span<const std::string_view>;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// Takes one line off the text, without its ending or comment.
std::string_view take_line(std::string_view& text) {
  const auto length = static_cast<std::size_t>(
      std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }) -
      text.begin());
  std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  // Files that were joined end to end have marks in the middle too.
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  // Old Windows programs print infinity and NaN as 1.#INF and -1.#IND, which must not be cut to numbers.
  std::size_t comment = line.find('#');
  while (comment != std::string_view::npos && line.substr(0, comment).ends_with("1.")) {
    comment = line.find('#', comment + 1);
  }
  return line.substr(0, comment);
}

/// Returns whether the statement goes on in the next line.
bool append_words(std::string_view line, std::vector<std::string_view>& words) {
  constexpr std::string_view kSpace = " \t\v\f";
  line = line.substr(0, line.find_last_not_of(kSpace) + 1);
  const bool continues = line.ends_with('\\');
  if (continues) line.remove_suffix(1);
  for (std::size_t start = line.find_first_not_of(kSpace); start != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(kSpace, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(kSpace, end);
  }
  return continues;
}

template <class Number>
bool parse_whole(std::string_view word, Number& number) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const char* const first = word.data();
  const auto [end, error] = std::from_chars(first, first + word.size(), number);
  return error == std::errc{} && end == first + word.size();
}

std::string quoted(std::string_view word) {
  constexpr std::size_t kLongest = 40;
  return "\"" + std::string(word.substr(0, kLongest)) + (word.size() > kLongest ? "...\"" : "\"");
}

void add_vertex(Words numbers, std::size_t line, CleanObj& clean) {
  if (numbers.size() < 3) {
    refuse_line(line, "a vertex needs 3 coordinates, not " + std::to_string(numbers.size()));
  }
  clean.text += 'v';
  // A weight or a colour may follow. If anything else does, the line is not what it seems.
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const std::string_view word = numbers[index];
    double number = 0;
    if (!parse_whole(word, number) || !std::isfinite(number)) {
      const bool has_comma = word.find(',') != std::string_view::npos;
      refuse_line(line, quoted(word) + " is not a number in the finite range" +
                            (has_comma ? "; use a decimal point" : ""));
    }
    if (index < 3) clean.text.append(" ").append(word);
  }
  clean.text += '\n';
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
      keyword.find_first_of("vVfF") == 0 && std::ranges::count(kOtherVertexData, keyword) == 0;
  if (!is_ascii || resembles_geometry) refuse_line(line, quoted(keyword) + " is not an OBJ statement");
}

void add_face(Words corners, std::size_t line, CleanObj& clean) {
  if (corners.size() < 3) {
    refuse_line(line, "a face needs at least 3 corners, not " + std::to_string(corners.size()));
  }
  clean.text += 'f';
  for (const std::string_view corner : corners) {
    const std::string_view vertex = corner.substr(0, corner.find('/'));
    int index = 0;
    if (!parse_whole(vertex, index) || index == 0 || !is_attribute_list(corner.substr(vertex.size()))) {
      refuse_line(line, quoted(corner) + " is not a vertex index; they count from 1");
    }
    clean.text.append(" ").append(vertex);
  }
  clean.text += '\n';
  clean.face_lines.push_back(line);
}

}  // namespace

void refuse_line(std::size_t line, const std::string& cause) {
  throw Error("line " + std::to_string(line) + ": " + cause);
}

CleanObj clean_obj(std::string_view file) {
  if (file.find('\0') != std::string_view::npos) {
    throw Error("it is binary or UTF-16; only OBJ text in ASCII or UTF-8 can be read");
  }
  CleanObj clean;
  std::vector<std::string_view> words;
  bool continues = false;
  for (std::size_t next_line = 1; !file.empty();) {
    const std::size_t line = next_line++;
    const bool may_be_continuation = continues;
    words.clear();
    continues = append_words(take_line(file), words);
    if (words.empty()) continue;
    // Only these two take the next line in: others may just end in a Windows path.
    const bool is_vertex = words.front() == "v";
    if (is_vertex || words.front() == "f") {
      for (; continues; ++next_line) continues = append_words(take_line(file), words);
      (is_vertex ? add_vertex : add_face)(Words(words).subspan(1), line, clean);
    } else if (!may_be_continuation) {
      check_keyword(words.front(), line);
    }
  }
  return clean;
}

}  // namespace voxhood::detail
