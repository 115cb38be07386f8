#include "io/xyz_colors.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "io/xyz_table.hpp"

namespace voxhood::detail {
namespace {

std::string name_of_triple(std::size_t first) {
  return "columns " + std::to_string(first + 4) + " to " + std::to_string(first + 6);
}

constexpr const char* kNameThem = "; a header such as \"x y z r g b\" says where a colour is";

}  // namespace

void UnnamedColumns::add(std::span<const std::string_view> cells) {
  if (columns_.size() < 3) return;
  std::array<double, kMostColumns> row{};
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    Column& column = columns_[index];
    const std::string_view cell = index < cells.size() ? cells[index] : "";
    const std::optional<double> number = number_in_cell(cell);
    column.has_text = column.has_text || !number;
    const double value = row.at(index) = number.value_or(NAN);
    values_.push_back(std::isfinite(value) ? loose(value) : NAN);
    if (!std::isfinite(value)) continue;
    column.least = std::min(column.least, value);
    column.most = std::max(column.most, value);
    column.is_whole = column.is_whole && value == std::floor(value);
    column.has_decimals = column.has_decimals || !std::ranges::all_of(cell, is_digit);
  }
  for (std::size_t first = 0; first + 3 <= columns_.size(); ++first) {
    const double square = row.at(first) * row.at(first) + row.at(first + 1) * row.at(first + 1) +
                          row.at(first + 2) * row.at(first + 2);
    // A normal that could not be estimated is zero or NaN.
    if (square > 0 && std::abs(square - 1) > 0.03) columns_[first].starts_unit_vectors = false;
  }
}

bool UnnamedColumns::holds_normals(std::size_t first) const {
  return first + 3 <= columns_.size() && columns_[first].starts_unit_vectors;
}

std::vector<std::size_t> UnnamedColumns::triples_of_scale(double scale) const {
  std::vector<std::size_t> triples;
  for (std::size_t first = 0; first + 3 <= columns_.size(); ++first) {
    const std::span triple = std::span(columns_).subspan(first, 3);
    const auto fits = [&](const Column& column) {
      return !column.has_text && column.least >= 0 && column.least <= column.most && column.most <= scale &&
             (scale == 1 || column.is_whole) && (scale <= 255 || column.most > 255);
    };
    const bool needs_scale = scale == 1 || std::ranges::max(triple, {}, &Column::most).most > 1;
    if (std::ranges::all_of(triple, fits) && needs_scale && !holds_normals(first)) triples.push_back(first);
  }
  return triples;
}

std::size_t UnnamedColumns::likeliest(std::vector<std::size_t> triples, bool is_pts,
                                      const io::ReadSettings& settings) const {
  const auto prefer = [&](const auto& is_likely) {
    if (std::ranges::any_of(triples, is_likely)) std::erase_if(triples, std::not_fn(is_likely));
  };
  // CloudCompare writes colours without decimals, and other fields with them.
  prefer([&](std::size_t first) {
    return std::ranges::none_of(std::span(columns_).subspan(first, 3), &Column::has_decimals);
  });
  prefer([&](std::size_t first) { return is_pts && first == 1; });
  prefer([&](std::size_t first) {
    return holds_normals(first + 3) || (first >= 3 && holds_normals(first - 3));
  });
  prefer([&](std::size_t first) {
    const bool has_opaque_alpha = columns_.size() == 4 && columns_[3].least == 255;
    return first == 0 && has_opaque_alpha;
  });
  if (triples.size() == 1) return triples.front();
  // Scanners put the intensity first.
  prefer([&](std::size_t first) { return columns_.size() == 4 && first == 1; });
  warn(settings,
       name_of_triple(triples.front()) + " are taken for the colour, but others could be" + kNameThem);
  return triples.front();
}

LooseColors UnnamedColumns::colors(bool is_pts, Omissions& omissions,
                                   const io::ReadSettings& settings) const {
  LooseColors colors;
  for (const double scale : {255.0, 65535.0, 1.0}) {
    std::vector<std::size_t> triples = triples_of_scale(scale);
    // Beside normals or other measures, three numbers below 1 need not be a colour.
    std::erase_if(triples, [&](std::size_t first) {
      const bool is_beside_normals = columns_.size() == 6 && first % 3 == 0 && holds_normals(3 - first);
      const bool is_beside_one_column = columns_.size() == 4 && !holds_normals(0) && !holds_normals(1);
      return scale == 1 && columns_.size() > 3 && !is_beside_normals && !is_beside_one_column;
    });
    if (triples.empty()) continue;
    for (std::size_t at = likeliest(triples, is_pts, settings); at < values_.size(); at += columns_.size()) {
      colors.values.push_back(
          omissions.color(std::array<double, 3>{values_[at], values_[at + 1], values_[at + 2]}));
    }
    return colors;
  }
  const auto is_share = [](const Column& column) { return column.least >= 0 && !column.has_text; };
  if (columns_.size() == 3 && holds_normals(0) && std::ranges::all_of(columns_, is_share) &&
      std::ranges::max(columns_, {}, &Column::most).most > 0) {
    warn(settings, name_of_triple(0) + " are taken for normals, but could be colours" + kNameThem);
  }
  return colors;
}

}  // namespace voxhood::detail
