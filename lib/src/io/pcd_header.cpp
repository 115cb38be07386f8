#include "io/pcd_header.hpp"

#include <map>
#include <vector>

#include "io/limits.hpp"
#include "io/parsers.hpp"
#include "io/text.hpp"

namespace voxhood::detail {
namespace {

struct PcdEntry {
  std::size_t line = 0;
  std::vector<std::string_view> words;

  [[nodiscard]] std::uint32_t count_at(std::size_t index) const {
    std::uint32_t count = 0;
    const std::string_view word = index < words.size() ? words[index] : "";
    if (!parse_integer(word, count)) refuse_line(line, in_quotes(word) + " is not a count within the limit");
    return count;
  }
};

/// By their keywords in lower case.
using PcdEntries = std::map<std::string, PcdEntry>;

/// The first version has COLUMNS for FIELDS.
std::string take_pcd_keyword(std::string_view& line) {
  const std::string keyword = lower_case(take_word(line).substr(0, 16));
  return keyword == "columns" ? "fields" : keyword;
}

PcdEntries read_entries(Lines& lines) {
  constexpr std::array<std::string_view, 10> kKeywords{"version", "fields", "size",      "type",   "count",
                                                       "width",   "height", "viewpoint", "points", "data"};
  PcdEntries entries;
  while (!entries.contains("data")) {
    if (lines.is_done()) refuse_line(lines.number(), "it is truncated: the header has no DATA");
    std::string_view line = trimmed(without_comment(lines.take()));
    if (line.empty()) continue;
    const std::string keyword = take_pcd_keyword(line);
    if (std::ranges::count(kKeywords, keyword) == 0) {
      refuse_line(lines.number(), in_quotes(keyword) + " is not a line of a PCD header");
    }
    PcdEntry& entry = entries[keyword] = {lines.number(), {}};
    while (!line.empty()) {
      entry.words.push_back(take_word(line));
      check_limit(entry.words.size(), kMaxPcdFields, "or more fields");
    }
  }
  return entries;
}

/// Early versions leave SIZE, TYPE and COUNT out.
PcdEntry for_each_field(const PcdEntries& entries, const std::string& keyword, std::string_view otherwise) {
  const std::size_t fields = entries.at("fields").words.size();
  const auto found = entries.find(keyword);
  if (found == entries.end()) return {0, std::vector(fields, otherwise)};
  if (found->second.words.size() != fields) {
    refuse_line(found->second.line, "there are " + counted(found->second.words.size(), "value") + " for " +
                                        counted(fields, "field"));
  }
  return found->second;
}

ScalarType pcd_type(std::string_view letter, std::uint32_t size, std::size_t line) {
  using enum ScalarType;
  static const std::map<std::string, ScalarType> types{
      {"i1", int8},   {"u1", uint8}, {"i2", int16},  {"u2", uint16},  {"i4", int32},
      {"u4", uint32}, {"i8", int64}, {"u8", uint64}, {"f4", float32}, {"f8", float64}};
  const auto found = types.find(lower_case(letter) + std::to_string(size));
  if (found == types.end()) {
    refuse_line(line, in_quotes(letter) + " of size " + std::to_string(size) + " is not a PCD type");
  }
  return found->second;
}

void read_fields(const PcdEntries& entries, PcdHeader& header) {
  if (!entries.contains("fields")) refuse_line(header.lines, "the header has no FIELDS");
  const PcdEntry& names = entries.at("fields");
  const PcdEntry sizes = for_each_field(entries, "size", "4");
  const PcdEntry types = for_each_field(entries, "type", "F");
  const PcdEntry counts = for_each_field(entries, "count", "1");
  for (std::size_t index = 0; index < names.words.size(); ++index) {
    const std::size_t count = counts.count_at(index);
    const ScalarType type =
        pcd_type(types.words[index], sizes.count_at(index), std::max(types.line, sizes.line));
    const PcdField field{type, header.point_columns, header.point_bytes, count * scalar_bytes(type)};
    const std::string name = lower_case(names.words[index]);
    if (name == "x" || name == "y" || name == "z") {
      header.position.at(static_cast<std::size_t>(name[0] - 'x')) = field;
    }
    if ((name == "rgb" || name == "rgba") && count == 1 && field.bytes == 4) {
      header.color = field;
      header.has_alpha = name == "rgba";
    }
    header.point_columns += count;
    header.point_bytes += field.bytes;
    check_limit(header.point_bytes, kMaxPcdPointBytes, "or more bytes in a point");
  }
  if (std::ranges::count(header.position, std::size_t{0}, &PcdField::bytes) > 0) {
    refuse_line(names.line, "the points need the fields x, y and z");
  }
}

std::uint64_t count_points(const PcdEntries& entries) {
  const auto count_of = [&](const char* keyword) -> std::optional<std::uint64_t> {
    if (!entries.contains(keyword)) return std::nullopt;
    return entries.at(keyword).count_at(0);
  };
  if (const auto points = count_of("points")) return *points;
  if (const auto width = count_of("width")) return *width * count_of("height").value_or(1);
  refuse_line(entries.at("data").line, "the header has neither POINTS nor WIDTH");
}

PcdData pcd_data(const PcdEntry& entry) {
  const std::string word = entry.words.empty() ? "" : lower_case(entry.words.front());
  if (word == "ascii") return PcdData::ascii;
  if (word == "binary") return PcdData::binary;
  if (word == "binary_compressed") return PcdData::compressed;
  refuse_line(entry.line, in_quotes(word) + " is not a kind of PCD data");
}

}  // namespace

bool starts_as_pcd(std::string_view file) {
  // A table's title may say "Fields" or "Columns" too, so it takes two keywords.
  bool has_fields = false;
  bool has_other = false;
  for (Lines lines(file); !lines.is_done() && !(has_fields && has_other);) {
    std::string_view line = without_comment(lines.take());
    const std::string keyword = take_pcd_keyword(line);
    if (keyword == "fields") {
      has_fields = true;
    } else if (keyword == "version" || keyword == "size" || keyword == "width" || keyword == "points") {
      has_other = true;
    } else if (!keyword.empty()) {
      break;
    }
  }
  return has_fields && has_other;
}

PcdHeader parse_pcd_header(std::string_view file) {
  Lines lines(file);
  const PcdEntries entries = read_entries(lines);
  PcdHeader header;
  header.lines = lines.number();
  header.bytes = file.size() - lines.rest().size();
  header.data = pcd_data(entries.at("data"));
  read_fields(entries, header);
  header.points = count_points(entries);
  check_limit(header.points, kMaxFileVertices, "points");
  return header;
}

}  // namespace voxhood::detail
