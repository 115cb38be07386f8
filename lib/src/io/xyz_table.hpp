// The rows, cells and header of a table of points.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace voxhood::detail {

using TableCells = std::vector<std::string_view>;
using ColumnTriple = std::array<std::size_t, 3>;

/// In the order in which they are tried. A space stands for any run of spaces and tabs. The comma comes last,
/// because beside another separator it is a decimal comma.
inline constexpr std::array kCellSeparators{';', '|', ' ', ','};

/// The cells come without their quotes and the spaces around them.
void split_cells(std::string_view row, char separator, TableCells& cells);

/// An empty cell, NA and the like give NaN. None if the cell is some other text.
std::optional<double> number_in_cell(std::string_view cell);

struct ColumnLayout {
  char separator = ' ';
  std::size_t columns = 0;
  ColumnTriple position{0, 1, 2};
  std::optional<ColumnTriple> color;
  std::optional<std::size_t> alpha;
};

/// None unless the row names x, y and z.
std::optional<ColumnLayout> layout_in_header(std::string_view row);

}  // namespace voxhood::detail
