// Tables with a point in each row: XYZ, PTS, ASC, CSV and the like.
#include <cmath>
#include <utility>

#include "io/limits.hpp"
#include "io/omissions.hpp"
#include "io/parsers.hpp"
#include "io/text.hpp"
#include "io/xyz_colors.hpp"
#include "io/xyz_table.hpp"

namespace voxhood::detail {
namespace {

/// The text of a line that is a comment, or none.
std::optional<std::string_view> comment_in_row(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with("#N/A")) return std::nullopt;
  if (!line.starts_with('#') && !line.starts_with("//") && !line.starts_with('%')) return std::nullopt;
  return trimmed(line.substr(std::min(line.find_first_not_of("#/%"), line.size())));
}

std::string_view without_remark(std::string_view line) {
  for (std::size_t hash = line.find('#', 1); hash != std::string_view::npos;
       hash = line.find('#', hash + 1)) {
    if (is_space(line[hash - 1]) && !line.substr(hash).starts_with("#N/A")) return line.substr(0, hash);
  }
  return line;
}

constexpr std::string_view kRowPunctuation = " \t\v\f;|,\"";

bool is_empty_row(std::string_view line) {
  return line.find_first_not_of(kRowPunctuation) == std::string_view::npos;
}

/// PTS files have their number of points on a line of its own.
std::optional<std::uint64_t> count_in_row(std::string_view line) {
  line.remove_suffix(line.size() - 1 - line.find_last_not_of(kRowPunctuation));
  std::uint64_t count = 0;
  return parse_integer(trimmed(line), count) ? std::optional(count) : std::nullopt;
}

/// What a line holds, whatever its separator.
struct RowCensus {
  std::size_t numbers = 0;
  std::size_t words = 0;
  std::size_t others = 0;  ///< Such as a date, or a faulty number.
  bool starts_with_number = false;

  explicit RowCensus(std::string_view line) {
    while (!is_empty_row(line)) {
      line.remove_prefix(line.find_first_not_of(kRowPunctuation));
      const std::string_view token = line.substr(0, line.find_first_of(kRowPunctuation));
      line.remove_prefix(token.size());
      if (number_in(token)) {
        starts_with_number = starts_with_number || tokens() == 0;
        ++numbers;
      } else {
        const bool starts_with_letter = token.front() >= 'A' && token.front() <= 'z';
        ++(starts_with_letter || std::ranges::none_of(token, is_digit) ? words : others);
      }
    }
  }

  [[nodiscard]] std::size_t tokens() const { return numbers + words + others; }

  /// A faulty first row must not pass for a title.
  [[nodiscard]] bool is_title() const {
    if (starts_with_number) return numbers == 1 && words > others;
    return words > 0 || numbers + others == 1;
  }
};

struct NumberedRow {
  std::string_view text;
  std::size_t line;
};

[[noreturn]] void refuse_row(const NumberedRow& row) {
  refuse_line(row.line, in_quotes(trimmed(row.text)) +
                            " is not a point, which needs three numbers in ASCII, without units or "
                            "thousands separators");
}

class XyzReader {
 public:
  XyzReader(std::string_view text, const io::ReadSettings& settings)
      : lines_(text), bytes_(text.size()), settings_(&settings) {}

  io::Mesh read() && {
    Progress progress(settings_->on_progress);
    while (!lines_.is_done()) {
      read_line(lines_.take());
      progress.at(bytes_ - lines_.rest().size(), bytes_);
    }
    if (rows_ == 0) {
      throw Error(header_ ? "it has no vertices: no row follows the header"
                          : "it has no vertices: it is empty, or no row starts with three numbers");
    }
    if (unnamed_) colors_ = unnamed_->colors(claimed_rows_.has_value(), omissions_, *settings_);
    mesh_.colors = colors_.finished(mesh_.vertices.size());
    omissions_.report(mesh_.vertices.size(), *settings_);
    warn_of_doubts();
    return std::move(mesh_);
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const { refuse_line(lines_.number(), cause); }

  void read_line(std::string_view line) {
    if (const std::optional<std::string_view> comment = comment_in_row(line)) {
      if (rows_ == 0 && (!header_ || is_header_comment_) && read_header(*comment)) is_header_comment_ = true;
      return;
    }
    if (is_empty_row(line)) return;
    if (rows_ == 0) {
      read_preamble(line);
    } else if (line != header_line_) {  // Files that were joined end to end repeat it.
      read_row(without_remark(line));
    }
  }

  bool read_header(std::string_view line) {
    const std::optional<ColumnLayout> header = layout_in_header(line);
    if (header) header_ = header;
    return header.has_value();
  }

  /// Reads a line before which there was no point.
  void read_preamble(std::string_view line) {
    const std::string_view row = without_remark(line);
    if (is_empty_row(row)) return;
    if (find_layout(row)) {
      // A title with numbers that is as long as the rows is a faulty row.
      if (doubtful_title_ && RowCensus(doubtful_title_->text).tokens() == RowCensus(row).tokens()) {
        refuse_row(*doubtful_title_);
      }
      read_row(row);
    } else if (const std::optional<std::uint64_t> count = count_in_row(row)) {
      if (claimed_rows_) {
        refuse("a second count suggests PTX, which cannot be read; convert it to PLY or XYZ");
      }
      claimed_rows_ = count;
    } else if (read_header(line)) {
      is_header_comment_ = false;
      header_line_ = line;
    } else if (const RowCensus census(row); census.is_title()) {
      check_limit(++titles_, kMaxTableTitles, "or more lines before the first point",
                  "; rows must start with x, y and z, unless a header names the columns");
      if (census.numbers >= 2) doubtful_title_ = {row, lines_.number()};
      if (!header_) header_line_ = line;
    } else {
      refuse_row({row, lines_.number()});
    }
  }

  [[nodiscard]] bool holds_point(const ColumnTriple& position) const {
    const auto count = [&](const auto& is_number) {
      return std::ranges::count_if(position, [&](std::size_t column) {
        return column < cells_.size() && is_number(cells_[column]).has_value();
      });
    };
    return count(number_in_cell) == 3 && count(number_in) > 0;
  }

  /// Returns whether the row is a point. The first point settles the separator and the columns.
  bool find_layout(std::string_view row) {
    const auto fits = [&](char separator, const ColumnTriple& position) {
      split_cells(row, separator, cells_);
      layout_.separator = separator;
      layout_.columns = cells_.size();
      return holds_point(position);
    };
    const auto any_fits = [&](const ColumnTriple& position) {
      return std::ranges::any_of(kCellSeparators, [&](char separator) { return fits(separator, position); });
    };
    if (header_) {
      const ColumnLayout header = *header_;
      layout_ = header;
      const bool is_point = (fits(header.separator, header.position) && cells_.size() == header.columns) ||
                            any_fits(header.position);
      if (is_point && is_named_by(header)) return true;
      // A comment may speak of x, y and z without being a header, and names may have spaces.
      const bool may_have_spaces =
          header.position == ColumnLayout{}.position && cells_.size() < header.columns;
      if (is_point && !is_header_comment_ && !may_have_spaces) {
        refuse("the row has " + counted(cells_.size(), "value") + ", but the header names " +
               counted(header.columns, "column"));
      }
      if (!is_point && !is_header_comment_) return false;
    }
    layout_ = {};
    if (!any_fits(layout_.position)) return false;
    unnamed_.emplace(used_cells() - 3);
    return true;
  }

  /// Without the empty ones at the row's end.
  [[nodiscard]] std::size_t used_cells() const {
    std::size_t count = cells_.size();
    while (count > 3 && cells_[count - 1].empty()) --count;
    return count;
  }

  bool is_named_by(const ColumnLayout& header) {
    const bool may_be_short = layout_.separator != ' ' && !is_header_comment_;
    if (used_cells() > header.columns || (cells_.size() < header.columns && !may_be_short)) return false;
    layout_.columns = header.columns;
    return true;
  }

  void read_row(std::string_view row) {
    split_cells(row, layout_.separator, cells_);
    if (!has_fitting_length()) {
      // A PTS file may hold several scans, each with its count.
      const std::optional<std::uint64_t> count = is_empty_row(row) ? std::nullopt : count_in_row(row);
      if (!count || claimed_rows_ != rows_) {
        refuse("the row has " + counted(cells_.size(), "value") + ", but the table has " +
               counted(layout_.columns, "column"));
      }
      claimed_rows_ = rows_ + *count;
      return;
    }
    check_limit(++rows_, kMaxFileVertices, "or more points");
    const auto [x, y, z] = layout_.position;
    const Double3 point{value_in(x), value_in(y), value_in(z)};
    if (rows_ == 1) first_x_ = point.x;
    is_x_counting_ = is_x_counting_ && point.x == first_x_ + static_cast<double>(rows_ - 1);
    if (!omissions_.keeps(point)) return;
    mesh_.vertices.push_back(point);
    if (unnamed_) unnamed_->add(std::span(cells_).subspan(3));
    if (layout_.color) read_color(*layout_.color);
  }

  /// Between spaces, a missing value would shift the later ones. Between commas, a decimal comma would.
  [[nodiscard]] bool has_fitting_length() const {
    if (layout_.separator == ' ') return cells_.size() == layout_.columns;
    return cells_.size() > std::ranges::max(layout_.position) && used_cells() <= layout_.columns;
  }

  double value_in(std::size_t column) {
    const std::string_view cell = column < cells_.size() ? cells_[column] : "";
    const bool is_missing =
        (cell.empty() || !is_digit(cell.back())) && !number_in(cell) && number_in_cell(cell);
    return is_missing ? NAN : decimals_.any(cell, lines_.number());
  }

  void read_color(const ColumnTriple& columns) {
    const std::array parts{value_in(columns[0]), value_in(columns[1]), value_in(columns[2]),
                           layout_.alpha ? value_in(*layout_.alpha) : 0};
    colors_.values.push_back(omissions_.color(std::span(parts).first(layout_.alpha ? 4 : 3)));
  }

  void warn_of_doubts() const {
    if (doubtful_title_) {
      warn(*settings_,
           "line " + std::to_string(doubtful_title_->line) + " is taken for a title, though it has numbers");
    }
    if (claimed_rows_ && *claimed_rows_ != rows_) {
      warn(*settings_,
           "it claims " + counted(*claimed_rows_, "point") + ", but has " + std::to_string(rows_));
    }
    if (!unnamed_ || layout_.columns == 3) return;
    if (is_x_counting_ && rows_ > 2 && (first_x_ == 0 || first_x_ == 1)) {
      warn(*settings_,
           "the first column is taken for x, but may number the rows; a header such as \"id x y z\" says so");
    } else if (!header_ && RowCensus(header_line_).words == layout_.columns) {
      warn(*settings_, "the header does not name x, y and z, so the first three columns are taken for them");
    }
  }

  Lines lines_;
  std::size_t bytes_;
  const io::ReadSettings* settings_;

  std::optional<ColumnLayout> header_;
  bool is_header_comment_ = false;
  std::string_view header_line_;
  std::size_t titles_ = 0;
  std::optional<NumberedRow> doubtful_title_;
  std::optional<std::uint64_t> claimed_rows_;

  ColumnLayout layout_;
  std::optional<UnnamedColumns> unnamed_;
  TableCells cells_;
  Decimals decimals_;
  std::uint64_t rows_ = 0;
  double first_x_ = 0;
  bool is_x_counting_ = true;

  io::Mesh mesh_;
  LooseColors colors_;
  Omissions omissions_;
};

}  // namespace

bool looks_like_xyz(std::string_view text, bool has_its_extension) {
  bool has_header = false;
  bool is_continuation = false;
  std::size_t titles = 0;
  for (Lines lines(text); !lines.is_done();) {
    const std::string_view line = trimmed(lines.take());
    std::string_view rest = line;
    const std::string_view word = take_word(rest);
    if (word == "v" || word == "f" || word == "fo") return false;
    // OBJ has no statement that starts with a number.
    if (!is_continuation && !comment_in_row(line) && !line.empty() && ++titles <= kMaxTableTitles) {
      const RowCensus census(line);
      if (census.starts_with_number && census.numbers >= 3) return true;
      has_header =
          has_header || (census.numbers < 3 && layout_in_header(line.substr(0, kMaxTableColumns - 1)));
    }
    is_continuation = line.ends_with('\\');
  }
  return has_header || has_its_extension;
}

io::Mesh parse_xyz(std::string_view text, const io::ReadSettings& settings) {
  return XyzReader(text, settings).read();
}

}  // namespace voxhood::detail
