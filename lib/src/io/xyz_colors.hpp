#pragma once

#include <array>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/omissions.hpp"

namespace voxhood::detail {

/// The columns after x, y and z in a table without a header. They may hold colours, normals, intensities or
/// anything else, in any order, so only the values of all rows tell where a colour is.
class UnnamedColumns {
 public:
  explicit UnnamedColumns(std::size_t count) : columns_(std::min(count, kMostColumns)) {}

  /// Takes a row's cells after its third.
  void add(std::span<const std::string_view> cells);

  /// One for each row, or none. `is_pts` says that an intensity comes before the colour.
  LooseColors colors(bool is_pts, Omissions& omissions, const io::ReadSettings& settings) const;

 private:
  static constexpr std::size_t kMostColumns = 8;

  struct Column {
    double least = std::numeric_limits<double>::infinity();
    double most = -std::numeric_limits<double>::infinity();
    bool is_whole = true;
    bool has_decimals = false;  ///< As in 12.000, which is whole.
    bool has_text = false;
    bool starts_unit_vectors = true;  ///< Whether it and the next two could be normals.
  };

  /// The first columns of the triples that hold only colours from 0 to `scale`.
  [[nodiscard]] std::vector<std::size_t> triples_of_scale(double scale) const;
  [[nodiscard]] bool holds_normals(std::size_t first) const;
  [[nodiscard]] std::size_t likeliest(std::vector<std::size_t> triples, bool is_pts,
                                      const io::ReadSettings& settings) const;

  std::vector<Column> columns_;
  std::vector<float> values_;
};

}  // namespace voxhood::detail
