#include "io/xyz_table.hpp"

#include <cmath>
#include <map>
#include <string>

#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace voxhood::detail {
namespace {

enum class ColumnRole : std::uint8_t { x, y, z, red, green, blue, alpha, none };

/// In lower case, without a unit and without punctuation: "Pos. X (m)" gives "posx".
std::string plain_name(std::string_view cell) {
  std::string name = lower_case(cell.substr(0, cell.find_first_of("([", 1)));
  for (const std::string_view unit : {"_m", "_mm", "_cm", "_ft", "/m", "/mm", " m", " mm"}) {
    if (name.ends_with(unit)) name.resize(name.size() - unit.size());
  }
  std::erase_if(name, [](char letter) { return !is_digit(letter) && (letter < 'a' || letter > 'z'); });
  return name;
}

/// Also gives a rank: of two columns with one role, the lower rank wins.
std::pair<ColumnRole, int> role_of_column(std::string_view cell) {
  using enum ColumnRole;
  // clang-format off
  static const std::map<std::string, ColumnRole> names{
      {"x", x}, {"y", y}, {"z", z}, {"red", red}, {"green", green}, {"blue", blue}, {"alpha", alpha},
      {"r", red}, {"g", green}, {"b", blue}, {"rf", red}, {"gf", green}, {"bf", blue}};
  static const std::map<std::string, ColumnRole> other_names{
      {"easting", x}, {"east", x}, {"e", x}, {"northing", y}, {"north", y}, {"n", y},
      {"elevation", z}, {"elev", z}, {"height", z}, {"h", z}, {"altitude", z},
      {"points0", x}, {"points1", y}, {"points2", z}, {"a", alpha},
      {"rgb0", red}, {"rgb1", green}, {"rgb2", blue}, {"rgba0", red}, {"rgba1", green}, {"rgba2", blue},
      {"rgba3", alpha}};
  // clang-format on
  std::string name = plain_name(cell);
  for (const std::string_view word :
       {"coordinate", "coord", "position", "pos", "point", "location", "colour", "color"}) {
    if (name == "points0" || name == "points1" || name == "points2") break;
    if (name.starts_with(word)) name.erase(0, word.size());
    if (name.ends_with(word)) name.resize(name.size() - word.size());
  }
  if (const auto found = names.find(name); found != names.end()) return {found->second, 0};
  if (const auto found = other_names.find(name); found != other_names.end()) return {found->second, 1};
  return {none, 0};
}

std::optional<ColumnLayout> header_of(const TableCells& cells, char separator) {
  std::array<std::optional<std::size_t>, 8> columns;
  for (const int rank : {0, 1}) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const auto [role, role_rank] = role_of_column(cells[column]);
      std::optional<std::size_t>& found = columns.at(static_cast<std::size_t>(role));
      if (role_rank == rank && !found) found = column;
    }
  }
  const auto [x, y, z, red, green, blue, alpha, none] = columns;
  if (!x || !y || !z) return std::nullopt;
  ColumnLayout header{separator, cells.size(), {*x, *y, *z}, {}, {}};
  if (red && green && blue) {
    header.color = {*red, *green, *blue};
    header.alpha = alpha;
  }
  return header;
}

}  // namespace

void split_cells(std::string_view row, char separator, TableCells& cells) {
  cells.clear();
  const auto is_separator = [&](char letter) {
    return separator == ' ' ? is_space(letter) : letter == separator;
  };
  if (separator == ' ') row = trimmed(row);
  for (bool goes_on = true; goes_on;) {
    while (!row.empty() && is_space(row.front()) && (separator == ' ' || row.front() != separator)) {
      row.remove_prefix(1);
    }
    bool is_quoted = false;
    const bool has_quotes = row.starts_with('"');
    std::size_t end = 0;
    for (; end < row.size() && (is_quoted || !is_separator(row[end])); ++end) {
      if (has_quotes && row[end] == '"') is_quoted = !is_quoted;
    }
    std::string_view cell = trimmed(row.substr(0, end));
    if (has_quotes && cell.size() > 1 && cell.ends_with('"')) cell = trimmed(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
    if (cells.size() > kMaxTableColumns) check_limit(cells.size(), kMaxTableColumns, "or more columns");
    goes_on = end < row.size();
    row.remove_prefix(std::min(end + 1, row.size()));
  }
}

std::optional<double> number_in_cell(std::string_view cell) {
  if (const std::optional<double> number = number_in(cell)) return number;
  constexpr std::array<std::string_view, 5> kMissing{"", "na", "n/a", "#n/a", "null"};
  if (std::ranges::count(kMissing, lower_case(cell)) > 0) return NAN;
  return std::nullopt;
}

std::optional<ColumnLayout> layout_in_header(std::string_view row) {
  TableCells cells;
  for (const char separator : {';', '|', '\t', ',', ' '}) {
    split_cells(row, separator, cells);
    // A unit is no column of its own.
    if (is_space(separator)) {
      std::erase_if(cells,
                    [](std::string_view cell) { return cell.starts_with('(') || cell.starts_with('['); });
    }
    if (const std::optional<ColumnLayout> header = header_of(cells, separator)) return header;
  }
  return std::nullopt;
}

}  // namespace voxhood::detail
