// Patrick Min's format: a text header, and then pairs of a value and a count. y runs fastest, then z, then x.
#include <cmath>
#include <utility>

#include "grid/host_table.hpp"
#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/parsers.hpp"
#include "io/voxel_order.hpp"
#include "io/writers.hpp"

namespace voxhood::detail {
namespace {

struct Header {
  std::array<std::uint32_t, 3> sides{};  ///< Along x, z and y.
  Double3 translate;
  double scale = 1;
  std::size_t bytes = 0;

  [[nodiscard]] std::uint64_t cells() const { return std::uint64_t{sides[0]} * sides[1] * sides[2]; }
};

std::uint32_t side_in(std::string_view word, std::size_t line) {
  std::uint64_t side = 0;
  if (!parse_integer(word, side) || side == 0 || side > kMaxBinvoxSide) {
    refuse_line(line,
                in_quotes(word) + " is not a side from 1 to the limit of " + std::to_string(kMaxBinvoxSide));
  }
  return static_cast<std::uint32_t>(side);
}

Header parse_header(std::string_view file) {
  Header header;
  Lines lines(file);
  Decimals decimals;
  for (std::string_view keyword; keyword != "data";) {
    if (lines.is_done()) refuse_line(lines.number(), "it is truncated: the header has no line \"data\"");
    std::string_view words = lines.take();
    const auto number = [&] { return decimals.finite(take_word(words), lines.number()); };
    keyword = take_word(words);
    if (keyword == "dim") {
      for (std::uint32_t& side : header.sides) side = side_in(take_word(words), lines.number());
    } else if (keyword == "translate") {
      header.translate = Double3{number(), number(), number()};
    } else if (keyword == "scale") {
      header.scale = number();
      if (header.scale <= 0) refuse_line(lines.number(), "the scale must be positive");
    } else if (keyword != "data" && !keyword.empty() && !keyword.starts_with('#')) {
      refuse_line(lines.number(), in_quotes(keyword) + " is not a line of a binvox header");
    }
  }
  if (header.cells() == 0) refuse_line(lines.number(), "the header has no line \"dim\"");
  header.bytes = file.size() - lines.rest().size();
  return header;
}

/// Calls visit(first cell, count) for each run of set cells.
template <class Visit>
void for_each_run(std::string_view file, const Header& header, Visit visit) {
  std::size_t offset = header.bytes;
  for (std::uint64_t cell = 0; cell < header.cells(); offset += 2) {
    if (offset + 2 > file.size()) {
      refuse_offset(file.size(), "it is truncated after " + std::to_string(cell) + " of " +
                                     std::to_string(header.cells()) + " cells");
    }
    const std::uint64_t count = value_at<std::uint8_t>(file, offset + 1);
    if (cell + count > header.cells()) refuse_offset(offset, "a run goes past the last cell");
    if (file[offset] != 0) visit(cell, count);
    cell += count;
  }
  while (offset + 2 <= file.size() && file[offset + 1] == 0) offset += 2;
  if (file.size() - offset > 1 && file.substr(offset) != "\r\n") {
    refuse_offset(offset, "more follows the last cell");
  }
}

std::vector<BrickSlot> bricks_of(std::string_view file, const Header& header, Progress& progress) {
  const std::uint32_t rows = header.sides[1];
  const std::uint32_t row_cells = header.sides[2];
  const std::uint32_t row_bricks = divide_up(row_cells, 4U);
  std::vector<std::uint64_t> slab(std::size_t{divide_up(rows, 4U)} * row_bricks);
  std::uint32_t slab_number = 0;
  std::vector<BrickSlot> bricks;
  const auto end_slab = [&] {
    for (std::uint32_t index = 0; index < slab.size(); ++index) {
      const BrickKey zero = BrickKey::of_voxel({});
      const BrickKey key{zero.x + slab_number, zero.y + index % row_bricks, zero.z + index / row_bricks, 0};
      if (slab[index] != 0) bricks.push_back({key.order(), std::exchange(slab[index], 0)});
    }
  };
  for_each_run(file, header, [&](std::uint64_t cell, std::uint64_t count) {
    for (const std::uint64_t end = cell + count; cell < end;) {
      const auto x = static_cast<std::uint32_t>(cell / row_cells / rows);
      const auto z = static_cast<std::uint32_t>(cell / row_cells % rows);
      if (x / 4 != slab_number) end_slab();
      slab_number = x / 4;
      for (auto y = static_cast<std::uint32_t>(cell % row_cells); y < row_cells && cell < end; ++y, ++cell) {
        slab[z / 4 * row_bricks + y / 4] |= std::uint64_t{1} << cell_index(x, y, z);
      }
    }
    progress.at(cell, header.cells());
  });
  end_slab();
  return bricks;
}

}  // namespace

Grid parse_binvox(std::string_view file, const io::ReadSettings& settings, Stream stream) {
  const Header header = parse_header(file);
  std::uint64_t voxels = 0;
  for_each_run(file, header, [&](std::uint64_t /*cell*/, std::uint64_t count) { voxels += count; });
  check_limit(voxels, kMaxBinvoxVoxels, "voxels");
  const GridSettings wanted{.space = {header.scale / std::ranges::max(header.sides), header.translate},
                            .mode = Mode::filled,
                            .backend = settings.backend,
                            .memory = settings.memory};
  Progress progress(settings.on_progress);
  return grid_with(pack_table(with_levels(bricks_of(file, header, progress)), wanted.load_factor, false),
                   wanted, stream);
}

void write_binvox(const HostGrid& grid, WriteJob& job) {
  // Many readers take only cubes.
  const std::uint64_t side = std::max(std::ranges::max(grid.header().size.voxels_along), 1U);
  check_limit(side, kMaxBinvoxSide, "voxels along a side", kUseVxh);
  check_limit(grid.header().voxels, kMaxBinvoxVoxels, "voxels", kUseVxh);
  const Int3 low = grid.table().lowest_voxel();
  const auto [size, origin] = grid.grid().space();
  job.output.put("#binvox 1\ndim ", side, ' ', side, ' ', side, "\ntranslate ", origin.x + size * low.x, ' ',
                 origin.y + size * low.y, ' ', origin.z + size * low.z, "\nscale ",
                 size * static_cast<double>(side), "\ndata\n");

  const auto put_run = [&](char value, std::uint64_t count) {
    for (; count > 0; count -= smaller<std::uint64_t>(count, 255)) {
      job.output.put(value, static_cast<char>(smaller<std::uint64_t>(count, 255)));
    }
  };
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  const auto start_run = [&](std::uint64_t cell) {
    put_run(1, end - first);
    put_run(0, cell - end);
    first = cell;
  };
  for_each_voxel_in_order(grid.table(), {0, 2, 1}, job.progress, [&](Int3 voxel) {
    const auto from = [](std::int32_t lowest, std::int32_t at) {
      return static_cast<std::uint32_t>(at - lowest);
    };
    const std::uint64_t cell =
        (from(low.x, voxel.x) * side + from(low.z, voxel.z)) * side + from(low.y, voxel.y);
    if (cell != end) start_run(cell);
    end = cell + 1;
  });
  start_run(side * side * side);
}

}  // namespace voxhood::detail
