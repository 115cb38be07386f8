// The Point Cloud Library's format.
#include <cmath>
#include <limits>
#include <utility>

#include "io/encoding.hpp"
#include "io/lzf.hpp"
#include "io/omissions.hpp"
#include "io/parsers.hpp"
#include "io/pcd_header.hpp"
#include "io/text.hpp"

namespace voxhood::detail {
namespace {

std::string decompressed(std::string_view file, const PcdHeader& header) {
  if (!has_lzf()) {
    throw Error(
        "this build of voxhood reads no binary_compressed PCD; save it as binary, or install liblzf "
        "(liblzf-dev) and build again");
  }
  const std::size_t start = header.bytes + 8;
  if (file.size() < start || file.size() - start < value_at<std::uint32_t>(file, header.bytes)) {
    refuse_offset(file.size(), "it is truncated within the compressed points");
  }
  const std::string_view packed = file.substr(start, value_at<std::uint32_t>(file, header.bytes));
  const std::size_t size = value_at<std::uint32_t>(file, header.bytes + 4);
  // At best, three bytes of LZF stand for 264.
  if (size != header.points * header.point_bytes || size > 88 * packed.size()) {
    refuse_offset(header.bytes,
                  "the sizes of the compressed data do not fit " + counted(header.points, "point"));
  }
  std::string output(size, '\0');
  if (!expand_lzf(packed, output)) refuse_offset(start, "the compressed points are damaged");
  return output;
}

/// A packed colour is written as an integer, or as the float that has its bits. None if those bits are lost.
std::optional<std::uint32_t> packed_color_in(std::string_view word, Decimals& decimals, std::size_t line) {
  if (std::int64_t integer = 0; parse_integer(word, integer)) return static_cast<std::uint32_t>(integer);
  const double number = decimals.any(word, line);
  if (std::isnan(number) || std::abs(number) > std::numeric_limits<float>::max()) return std::nullopt;
  return std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

class PcdReader {
 public:
  PcdReader(std::string_view file, const io::ReadSettings& settings)
      : file_(file), header_(parse_pcd_header(file)), settings_(&settings), progress_(settings.on_progress) {}

  io::Mesh read() && {
    if (header_.points == 0) throw Error("it has no vertices: the header claims no points");
    if (header_.data == PcdData::ascii) {
      read_text();
    } else if (header_.data == PcdData::compressed) {
      read_binary(decompressed(file_, header_));
    } else {
      read_binary(binary_points());
    }
    omissions_.report(mesh_.vertices.size(), *settings_);
    // Many programs leave alpha at zero.
    if (!header_.has_alpha || !is_alpha_used_) {
      for (Color& color : mesh_.colors) color.alpha = 255;
    }
    return std::move(mesh_);
  }

 private:
  void add_color(std::optional<std::uint32_t> packed) {
    if (!packed) {
      omissions_.skip_color();
      mesh_.colors.push_back(kWhite);
      return;
    }
    const auto [blue, green, red, alpha] = std::bit_cast<std::array<std::uint8_t, 4>>(*packed);
    mesh_.colors.push_back({red, green, blue, alpha});
    is_alpha_used_ = is_alpha_used_ || alpha != 0;
  }

  void read_text() {
    const std::string_view text = without_padding(file_);
    Lines lines(text.substr(std::min(header_.bytes, text.size())), header_.lines);
    Decimals decimals;
    std::vector<std::string_view> words;
    std::uint64_t points = 0;
    while (!lines.is_done()) {
      words.clear();
      for (std::string_view line = trimmed(without_comment(lines.take())); !line.empty();) {
        words.push_back(take_word(line));
      }
      if (words.empty()) continue;
      const std::size_t line = lines.number();
      if (++points > header_.points) refuse_line(line, "there are more points than the header claims");
      if (words.size() != header_.point_columns) {
        refuse_line(line, "a point needs " + counted(header_.point_columns, "value") + ", not " +
                              std::to_string(words.size()));
      }
      const auto along = [&](std::size_t axis) {
        return decimals.any(words[header_.position[axis].column], line);
      };
      const Double3 point{along(0), along(1), along(2)};
      progress_.at(points, header_.points);
      if (!omissions_.keeps(point)) continue;
      mesh_.vertices.push_back(point);
      if (header_.color) add_color(packed_color_in(words[header_.color->column], decimals, line));
    }
    if (points < header_.points) {
      refuse_line(lines.number(), "it is truncated: the header claims " + counted(header_.points, "point") +
                                      ", but there are " + std::to_string(points));
    }
  }

  [[nodiscard]] std::string_view binary_points() const {
    const std::string_view data = file_.substr(header_.bytes);
    const std::uint64_t size = header_.points * header_.point_bytes;
    if (data.size() < size) {
      refuse_offset(file_.size(), "it is truncated: the header claims " + counted(header_.points, "point") +
                                      ", but there are bytes for " +
                                      std::to_string(data.size() / header_.point_bytes));
    }
    // The library pads its files with zeros.
    if (data.find_first_not_of(std::string_view("\0\r\n", 3), size) != std::string_view::npos) {
      refuse_offset(header_.bytes + size, "there are more bytes than the header claims");
    }
    return data;
  }

  void read_binary(std::string_view data) {
    mesh_.vertices.reserve(header_.points);
    for (std::size_t index = 0; index < header_.points; ++index) {
      // Compressed data holds one field of all points, and then the next field.
      const auto offset_of = [&](const PcdField& field) {
        return header_.data == PcdData::compressed ? field.offset * header_.points + index * field.bytes
                                                   : field.offset + index * header_.point_bytes;
      };
      const auto along = [&](std::size_t axis) {
        return scalar_at(data, offset_of(header_.position[axis]), header_.position[axis].type);
      };
      const Double3 point{along(0), along(1), along(2)};
      progress_.at(index, header_.points);
      if (!omissions_.keeps(point)) continue;
      mesh_.vertices.push_back(point);
      if (header_.color) add_color(value_at<std::uint32_t>(data, offset_of(*header_.color)));
    }
  }

  std::string_view file_;
  PcdHeader header_;
  const io::ReadSettings* settings_;
  Progress progress_;
  io::Mesh mesh_;
  Omissions omissions_;
  bool is_alpha_used_ = false;
};

}  // namespace

io::Mesh parse_pcd(std::string_view file, const io::ReadSettings& settings) {
  return PcdReader(file, settings).read();
}

}  // namespace voxhood::detail
