// The greedy construction of Lefebvre and Hoppe: the cells that share an offset form a bucket, and the
// largest buckets choose first, while the table is still empty.
#include "baselines/perfect_offsets.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <random>

namespace voxhood::detail {
namespace {

using baselines::packed_cell;

constexpr std::uint32_t kUnset = ~0U;
constexpr std::uint32_t kMaxEvictions = 200;
constexpr std::uint32_t kEvictionChoices = 24;

/// A bitmap of the free slots. Each row is stored twice in succession, so that 64 bits from any start take
/// one read.
class FreeSlots {
 public:
  explicit FreeSlots(std::uint32_t side)
      : side_(side),
        row_words_(2 * side / 64 + 2),
        words_(std::size_t{side} * side * row_words_, ~std::uint64_t{0}) {}

  [[nodiscard]] std::uint64_t from(std::uint32_t x, std::size_t row) const {
    const std::uint64_t* const word = &words_[row * row_words_ + x / 64];
    return word[0] >> x % 64 | word[1] << 1 << (63 - x % 64);
  }

  [[nodiscard]] bool has(std::uint32_t slot) const { return (from(slot % side_, slot / side_) & 1) != 0; }

  void toggle(std::uint32_t slot) {
    for (const std::uint32_t x : {slot % side_, slot % side_ + side_}) {
      words_[std::size_t{slot / side_} * row_words_ + x / 64] ^= std::uint64_t{1} << x % 64;
    }
  }

 private:
  std::uint32_t side_;
  std::uint32_t row_words_;
  std::vector<std::uint64_t> words_;
};

/// One try at filling tables of given sizes.
class Attempt {
 public:
  Attempt(std::span<const std::uint32_t> keys, const PerfectHashFunction& function, std::uint32_t seed)
      : function_(function),
        scale_(static_cast<std::uint32_t>(function.scale)),
        offsets_per_axis_(divide_up(function.table.side(), scale_)),
        starts_(function.offset_table.volume() + 1),
        cells_(keys.size()),
        offsets_(function.offset_table.volume(), kUnset),
        free_(function.table.side()),
        owners_(function.table.volume()),
        allowed_x_(divide_up(function.table.side(), 64U)),
        random_(seed) {
    for (const std::uint32_t key : keys) ++starts_[function.offset_table.index_of(packed_cell(key))];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const std::uint32_t key : keys) {
      cells_[--starts_[function.offset_table.index_of(packed_cell(key))]] = packed_cell(key);
    }
    for (std::uint32_t x = 0; x < function.table.side(); x += scale_) {
      allowed_x_[x / 64] |= std::uint64_t{1} << x % 64;
    }
  }

  std::optional<PerfectOffsets> run(const PerfectSearch& search) && {
    std::vector<std::uint32_t> order(offsets_.size());
    std::iota(order.begin(), order.end(), 0U);
    if (std::ranges::any_of(order,
                            [&](std::uint32_t bucket) { return collides_with_itself(cells_of(bucket)); })) {
      return {};
    }
    std::ranges::sort(order, std::greater{},
                      [&](std::uint32_t bucket) { return std::pair(cells_of(bucket).size(), ~bucket); });
    std::size_t placed = 0;
    std::size_t next_report = 0;
    for (const std::uint32_t bucket : order) {
      if (!cells_of(bucket).empty() && !place(bucket)) return {};
      placed += cells_of(bucket).size();
      if (placed < next_report || !search.on_progress) continue;
      search.on_progress(static_cast<double>(placed) / static_cast<double>(cells_.size()));
      next_report = placed + cells_.size() / 256 + 1;
    }
    std::ranges::replace(offsets_, kUnset, 0U);
    return PerfectOffsets{function_, std::move(offsets_)};
  }

 private:
  [[nodiscard]] std::span<const Int3> cells_of(std::uint32_t bucket) const {
    return std::span(cells_).subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
  }

  /// A bucket that fits nowhere may evict another, which must then be placed again. The paper restarts
  /// instead; a few evictions save the attempts that only just fail.
  bool place(std::uint32_t bucket) {
    while (true) {
      const std::span<const Int3> cells = cells_of(bucket);
      std::uint32_t offset = offset_of_a_neighbour(cells);
      if (offset == kUnset) offset = any_offset(cells);
      if (offset != kUnset) {
        occupy(bucket, offset);
        return true;
      }
      if (++evictions_ > kMaxEvictions) return false;
      offset = offset_with_cheapest_eviction(cells);
      if (offset == kUnset) return false;
      const std::uint32_t evicted = owners_[function_.slot_of(cells.front(), offset)];
      for (const Int3& cell : cells_of(evicted)) free_.toggle(function_.slot_of(cell, offsets_[evicted]));
      offsets_[evicted] = kUnset;
      occupy(bucket, offset);
      bucket = evicted;
    }
  }

  void occupy(std::uint32_t bucket, std::uint32_t offset) {
    offsets_[bucket] = offset;
    for (const Int3& cell : cells_of(bucket)) {
      const std::uint32_t slot = function_.slot_of(cell, offset);
      free_.toggle(slot);
      owners_[slot] = bucket;
    }
  }

  /// Samples offsets at which only the first cell's slot is taken, and picks the one that evicts the smallest
  /// bucket.
  std::uint32_t offset_with_cheapest_eviction(std::span<const Int3> cells) {
    std::uint32_t best = kUnset;
    std::size_t smallest = cells_.size();
    for (std::uint32_t tried = 0; tried < kEvictionChoices; ++tried) {
      const std::uint32_t offset = any_offset(cells.subspan(1));
      if (offset == kUnset) break;
      const std::size_t size = cells_of(owners_[function_.slot_of(cells.front(), offset)]).size();
      if (size < smallest) best = offset;
      smallest = std::min(smallest, size);
    }
    return best;
  }

  /// No offset can separate two cells of a bucket that start in the same slot.
  bool collides_with_itself(std::span<const Int3> cells) {
    slots_.clear();
    for (const Int3& cell : cells) slots_.push_back(function_.slot_of(cell, 0));
    std::ranges::sort(slots_);
    return std::ranges::adjacent_find(slots_) != slots_.end();
  }

  /// With a neighbour's offset, neighbouring cells stay neighbours in the table, and so in the caches.
  [[nodiscard]] std::uint32_t offset_of_a_neighbour(std::span<const Int3> cells) const {
    const auto side = static_cast<std::int32_t>(function_.offset_table.side());
    const Int3 at{cells[0].x + side, cells[0].y + side, cells[0].z + side};
    for (const Int3& step :
         {Int3{-1, 0, 0}, Int3{1, 0, 0}, Int3{0, -1, 0}, Int3{0, 1, 0}, Int3{0, 0, -1}, Int3{0, 0, 1}}) {
      const std::uint32_t offset =
          offsets_[function_.offset_table.index_of({at.x + step.x, at.y + step.y, at.z + step.z})];
      const auto is_free = [&](const Int3& cell) { return free_.has(function_.slot_of(cell, offset)); };
      if (offset != kUnset && std::ranges::all_of(cells, is_free)) return offset;
    }
    return kUnset;
  }

  /// Tries all offsets from a random one on, 64 along x at a time.
  std::uint32_t any_offset(std::span<const Int3> cells) {
    const auto start = static_cast<std::uint32_t>(random_());
    for (std::uint32_t turn_z = 0; turn_z < offsets_per_axis_; ++turn_z) {
      const std::uint32_t z = (start / offsets_per_axis_ + turn_z) % offsets_per_axis_;
      for (std::uint32_t turn_y = 0, y = start % offsets_per_axis_; turn_y < offsets_per_axis_;
           ++turn_y, y = y + 1 == offsets_per_axis_ ? 0 : y + 1) {
        for (std::uint32_t word = 0; word < allowed_x_.size(); ++word) {
          const std::uint64_t fits = fitting_x(cells, word, y, z);
          if (fits == 0) continue;
          const int turn = static_cast<int>(random_() % 64);
          const auto bit = static_cast<std::uint32_t>(std::countr_zero(std::rotr(fits, turn)) + turn) % 64;
          return (word * 64 + bit) / scale_ | y << 8 | z << 16;
        }
      }
    }
    return kUnset;
  }

  [[nodiscard]] std::uint64_t fitting_x(std::span<const Int3> cells, std::uint32_t word, std::uint32_t y,
                                        std::uint32_t z) const {
    const Torus& table = function_.table;
    std::uint64_t fits = allowed_x_[word];
    for (const Int3& cell : cells) {
      const std::uint32_t row = table.wrap(cell.y + static_cast<int>(y * scale_)) +
                                table.side() * table.wrap(cell.z + static_cast<int>(z * scale_));
      fits &= free_.from(table.wrap(cell.x) + word * 64, row);
      if (fits == 0) break;
    }
    return fits;
  }

  PerfectHashFunction function_;
  std::uint32_t scale_;
  std::uint32_t offsets_per_axis_;  ///< How many offsets there are to try on each axis.
  std::vector<std::uint32_t> starts_;
  std::vector<Int3> cells_;
  std::vector<std::uint32_t> offsets_;
  FreeSlots free_;
  std::vector<std::uint32_t> owners_;  ///< The bucket in each slot that is taken.
  std::uint32_t evictions_ = 0;
  std::vector<std::uint64_t> allowed_x_;
  std::vector<std::uint32_t> slots_;
  std::mt19937 random_;
};

std::uint32_t side_for(double volume) {
  auto side = static_cast<std::uint32_t>(std::cbrt(volume));
  while (std::pow(side, 3) < volume) ++side;
  return side;
}

/// With a bad side the two tables wrap in step, and many cells collide in both.
bool is_good_offset_side(std::uint32_t side, std::uint32_t table_side) {
  return std::gcd(side, table_side) == 1 && table_side % side != 1 && table_side % side != side - 1;
}

/// Starts at six keys an offset, and doubles the offset table until that works.
std::optional<PerfectOffsets> search_upwards(std::span<const std::uint32_t> keys,
                                             PerfectHashFunction function, const PerfectSearch& search) {
  const auto count = static_cast<double>(keys.size());
  auto side = static_cast<std::uint32_t>(std::max(std::round(std::cbrt(count / 6)), 1.0));
  for (; std::pow(side, 3) < 2 * count + 4096; side = side_for(2 * std::pow(side, 3))) {
    while (!is_good_offset_side(side, function.table.side())) ++side;
    function.offset_table = Torus(side);
    if (auto found = Attempt(keys, function, side).run(search)) return found;
  }
  return {};
}

/// Bisects the smaller offset tables, with a few tries at each.
PerfectOffsets search_downwards(std::span<const std::uint32_t> keys, PerfectOffsets best,
                                const PerfectSearch& search) {
  constexpr std::uint32_t kTries = 5;
  PerfectHashFunction function = best.function;
  std::vector<std::uint32_t> sides;
  for (std::uint32_t side = 1; side < function.offset_table.side(); ++side) {
    if (is_good_offset_side(side, function.table.side())) sides.push_back(side);
  }
  partition_point(static_cast<std::uint32_t>(sides.size()), [&](std::uint32_t index) {
    function.offset_table = Torus(sides[index]);
    for (std::uint32_t seed = 0; seed < kTries; ++seed) {
      if (auto found = Attempt(keys, function, seed).run(search)) {
        best = std::move(*found);
        return false;
      }
    }
    return true;
  });
  return best;
}

}  // namespace

PerfectOffsets find_perfect_offsets(std::span<const std::uint32_t> keys, const PerfectSearch& search) {
  const std::uint32_t offset_values = search.offset_values;
  const auto count = static_cast<double>(keys.size());
  std::uint32_t side = std::max(side_for(count), 2U);
  // Scaled offsets reach only some slots, so they need a few to spare.
  if (side > offset_values) side = side_for(1.01 * count);
  // A larger table is the last resort, for flat data whose scaled offsets reach too few layers.
  for (;; side += 1 + side / 16) {
    const std::uint32_t scale = side > offset_values ? divide_up(side, offset_values - 1) : 1;
    std::optional<PerfectOffsets> found =
        search_upwards(keys, {Torus(side), Torus(), static_cast<std::int32_t>(scale)}, search);
    if (found) {
      return search.is_compact ? search_downwards(keys, std::move(*found), search) : std::move(*found);
    }
  }
}

}  // namespace voxhood::detail
