#include "io/encoding.hpp"

#include <utf8.h>

#include <array>
#include <cstdint>
#include <iterator>

#include "io/bytes.hpp"
#include "io/text.hpp"

namespace voxhood::detail {
namespace {

constexpr std::uint32_t kWideMark = 0xfeff;
constexpr std::uint32_t kReplacement = 0xfffd;

struct Encoding {
  std::size_t unit_bytes;
  bool is_big_endian;

  [[nodiscard]] std::uint32_t unit(std::string_view file, std::size_t number) const {
    return unit_bytes == 2 ? value_at<std::uint16_t>(file, 2 * number, is_big_endian)
                           : value_at<std::uint32_t>(file, 4 * number, is_big_endian);
  }

  /// Detects the encoding by its byte-order mark, or else by plain letters at the start.
  [[nodiscard]] bool fits(std::string_view file) const {
    const std::size_t units = std::min<std::size_t>(file.size() / unit_bytes, 64);
    std::size_t plain = 0;
    for (std::size_t number = 0; number < units; ++number) {
      const std::uint32_t code = unit(file, number);
      if (number == 0 && code == kWideMark) return true;
      if (number == 0 && code > 127) return false;
      if (code >= '\t' && code < 127) ++plain;
    }
    return 2 * plain > units;
  }
};

void convert_to_utf8(std::string_view file, Encoding encoding, std::string& text) {
  const std::size_t units = file.size() / encoding.unit_bytes;
  if (file.find_first_not_of(std::string_view("\0\x1a", 2), units * encoding.unit_bytes) < file.size()) {
    refuse_offset(file.size(), "it is truncated within a letter of UTF-16 or UTF-32");
  }
  const auto is_lead = [](std::uint32_t code) { return code >= 0xd800 && code < 0xdc00; };
  const auto is_trail = [](std::uint32_t code) { return code >= 0xdc00 && code < 0xe000; };
  text.reserve(units);
  for (std::size_t number = 0; number < units; ++number) {
    const std::uint32_t code = encoding.unit(file, number);
    if (encoding.unit_bytes == 2 && is_lead(code) && number + 1 < units &&
        is_trail(encoding.unit(file, number + 1))) {
      const std::array pair{code, encoding.unit(file, ++number)};
      utf8::utf16to8(pair.begin(), pair.end(), std::back_inserter(text));
    } else {
      // A unit that is no letter does no harm in a comment, and is refused with its line elsewhere.
      const bool is_letter = code <= 0x10ffff && !is_lead(code) && !is_trail(code);
      utf8::append(is_letter ? code : kReplacement, std::back_inserter(text));
    }
  }
}

}  // namespace

std::string_view decoded(std::string_view file, std::string& scratch) {
  for (const Encoding encoding : {Encoding{4, false}, {4, true}, {2, false}, {2, true}}) {
    if (!encoding.fits(file)) continue;
    convert_to_utf8(file, encoding, scratch);
    file = scratch;
    break;
  }
  return file.substr(file.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::string_view without_padding(std::string_view text) {
  const std::size_t end = text.find_last_not_of(std::string_view("\0\x1a\r\n", 4)) + 1;
  // An interrupted copy leaves many zeros, or zeros within a line.
  const std::string_view tail = text.substr(end);
  if (std::ranges::count(tail, '\0') <= (tail.starts_with('\0') ? 1 : 512)) text = text.substr(0, end);
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    Lines lines(text.substr(0, zero + 1));
    while (!lines.is_done()) lines.take();
    refuse_line(lines.number(), "there is a zero byte in the text; the file is damaged or binary");
  }
  return text;
}

}  // namespace voxhood::detail
