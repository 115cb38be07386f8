#include "io/color_spread.hpp"

#include "io/brick_walk.hpp"
#include "voxhood/detail/table/faces.hpp"

namespace voxhood::detail {
namespace {

/// The cell that lies some steps from another, in the direction of a face.
std::uint32_t cell_towards(std::uint32_t cell, int face, int steps) {
  return cell + static_cast<std::uint32_t>((looks_up(face) ? steps : -steps) * stride_of(axis_of(face)));
}

}  // namespace

ColorSpread::ColorSpread(const BrickTable& table, std::span<const Color> colors)
    : table_(table), colors_(colors.begin(), colors.end()) {
  std::vector<BrickKey> sources;
  const auto add_source = [&](const Brick& brick) {
    const IndexedBrick indexed = table_.indexed(brick.key);
    if (colored_cells(indexed) == 0) return;
    spread_within(indexed);
    sources.push_back(brick.key);
  };
  for_each_part(table_, add_source, [](BrickKey /*full*/) {});
  for (const BrickKey& source : sources) pass_on(source, 0);
  while (!arrivals_.empty()) {
    const auto [distance, order] = arrivals_.top();
    arrivals_.pop();
    pass_on(BrickKey::of_order(order), distance);
  }
}

Color ColorSpread::of_full_brick(BrickKey key) const {
  const auto found = full_colors_.find(largest_full_brick_around(key).order());
  return found == full_colors_.end() ? Color{} : found->second;
}

BrickKey ColorSpread::largest_full_brick_around(BrickKey key) const {
  while (table_.mask_of(key.parent().order()) == 0) key = key.parent();
  return key;
}

std::uint64_t ColorSpread::colored_cells(const IndexedBrick& brick) const {
  std::uint64_t cells = 0;
  std::uint32_t index = brick.first_index;
  for_each_cell(brick.mask, [&](std::uint32_t cell) {
    if (colors_[index++] != Color{}) cells |= std::uint64_t{1} << cell;
  });
  return cells;
}

void ColorSpread::spread_within(const IndexedBrick& brick) {
  std::uint64_t colored = colored_cells(brick);
  for (std::uint64_t before = 0; before != colored && colored != brick.mask;) {
    before = colored;
    for (int face = 0; face < kFaces; ++face) {
      const std::uint64_t reached = brick.mask & ~colored & cells_next_to(before, 0, face);
      for_each_cell(reached, [&](std::uint32_t cell) {
        colors_[brick.index_of(cell)] = colors_[brick.index_of(cell_towards(cell, face, 1))];
      });
      colored |= reached;
    }
  }
}

/// Colours what touches the brick from behind. color_behind(cell) is for a cell on that side of the brick.
template <class ColorBehind>
void ColorSpread::enter(BrickKey key, int direction, std::uint64_t distance, ColorBehind color_behind) {
  const std::uint64_t near_side = cells_on(opposite_of(direction));
  const auto enter_full = [&](BrickKey full) {
    Color color;
    for_each_cell(near_side,
                  [&](std::uint32_t cell) { color = color == Color{} ? color_behind(cell) : color; });
    if (color != Color{} && full_colors_.try_emplace(full.order(), color).second) {
      arrivals_.emplace(distance + side_of(full), full.order());
    }
  };
  const auto enter_voxels = [&](BrickKey own) {
    const IndexedBrick brick = table_.indexed(own);
    bool is_changed = false;
    for_each_cell(brick.mask & near_side, [&](std::uint32_t cell) {
      Color& color = colors_[brick.index_of(cell)];
      if (color != Color{}) return;
      color = color_behind(cell);
      is_changed |= color != Color{};
    });
    if (!is_changed) return;
    spread_within(brick);
    arrivals_.emplace(distance + side_of(own), own.order());
  };
  for (entering_.assign(1, key); !entering_.empty();) {
    const BrickKey next = entering_.back();
    entering_.pop_back();
    const std::uint64_t mask = table_.mask_of(next.order());
    if (mask == 0) {
      if (table_.lies_in_full_cell(next)) enter_full(largest_full_brick_around(next));
    } else if (next.level == 0) {
      enter_voxels(next);
    } else {
      for_each_cell(mask & near_side, [&](std::uint32_t cell) { entering_.push_back(next.child(cell)); });
    }
  }
}

void ColorSpread::pass_on(BrickKey key, std::uint64_t distance) {
  const IndexedBrick brick = key.level == 0 ? table_.indexed(key) : IndexedBrick{};
  const Color full_color = brick.mask == 0 ? full_colors_.at(key.order()) : Color{};
  for (int face = 0; face < kFaces; ++face) {
    const BrickKey beyond = brick_beyond(key, face);
    if (!beyond.is_in_range()) continue;
    enter(beyond, face, distance, [&](std::uint32_t cell) {
      const std::uint32_t own = cell_towards(cell, face, 3);
      return has_cell(brick.mask, own) ? colors_[brick.index_of(own)] : full_color;
    });
  }
}

}  // namespace voxhood::detail
