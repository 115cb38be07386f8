// Gives the voxels that a carve lays bare the material of their solid; docs/editing.md has the rule. The
// materials are chosen from the old table, and written once the edit has fitted. For portable sources.
#pragma once

#include <cstddef>
#include <cstdint>

#include "edit/baring_source.hpp"
#include "voxhood/detail/triple.hpp"

namespace voxhood::detail {

/// The 16 rows of a brick's voxels that run towards a face. A row goes by its lowest cell, and a depth counts
/// along it from 0 to 3.
class Rows {
 public:
  static constexpr std::uint32_t kPastEnd = 4;

  VOXHOOD_HD explicit Rows(int face) : face_(face), shift_(2 * static_cast<std::uint32_t>(axis_of(face))) {}

  [[nodiscard]] VOXHOOD_HD std::uint32_t row_of(std::uint32_t cell) const { return cell & ~(3U << shift_); }
  [[nodiscard]] VOXHOOD_HD std::uint32_t depth_of(std::uint32_t cell) const {
    return turned(cell >> shift_ & 3);
  }

  /// From 0 to 15.
  [[nodiscard]] VOXHOOD_HD std::uint32_t number_of(std::uint32_t row) const {
    return (row & ((1U << shift_) - 1)) | row >> 2 >> shift_ << shift_;
  }

  [[nodiscard]] VOXHOOD_HD std::uint64_t cells_in(std::uint64_t rows) const {
    const std::uint64_t half = rows | rows << (1U << shift_);
    return half | half << (2U << shift_);
  }

  /// The depth of a row's first cell among `stops`, from `depth` on; else kPastEnd.
  [[nodiscard]] VOXHOOD_HD std::uint32_t first_stop(std::uint64_t stops, std::uint32_t row,
                                                    std::uint32_t depth) const {
    while (depth < kPastEnd && !has_cell(stops, row | turned(depth) << shift_)) ++depth;
    return depth;
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint32_t turned(std::uint32_t depth) const {
    return looks_up(face_) ? depth : 3 - depth;
  }

  int face_;
  std::uint32_t shift_;
};

struct RevealJob {
  BareList list;
  const TableHeader* header;
  const Sharers* sharers;
  MaterialArrays materials;
};

/// Follows a bare brick's rows out through a face, to their first voxel that is empty or has a material. One
/// step for each brick and face, since the rows cross the same cells.
struct LookAlongRowsStep : RevealJob {
  static constexpr std::uint32_t kResidentBlocks = 0;

  /// Rows that run along a surface meet only small cells, and would cost as much as the solid is long.
  static constexpr int kMaxCells = 128;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return kFaces * list.size(); }

  VOXHOOD_HD void operator()(std::size_t item) const {
    BareBrick& bare = list.bricks[item / kFaces];
    const auto face = static_cast<int>(item % kFaces);
    const Rows rows(face);
    std::uint32_t* const depths = bare.stop_depths[face];
    std::uint64_t open = 0;
    for_each_cell(bare.blank, [&](std::uint32_t cell) {
      const std::uint32_t row = rows.row_of(cell);
      if (rows.first_stop(bare.stops, row, rows.depth_of(cell)) != Rows::kPastEnd) return;
      open |= std::uint64_t{1} << row;
      depths[rows.number_of(row)] = 0;
    });

    const BrickTable table(header);
    BrickKey key = BrickKey::of_order(bare.order);
    std::uint32_t travelled = 0;
    for (int crossed = 0; open != 0 && crossed < kMaxCells; ++crossed) {
      key = brick_beyond(key, face);
      ++travelled;
      if (!key.is_in_range()) return;
      const IndexedBrick brick = table.indexed(key);
      if (brick.mask == 0) {
        if (!cross_full_cell(table, face, key, travelled)) return;
        continue;
      }
      const std::uint64_t stops = ~brick.mask | materials.found_in(brick, rows.cells_in(open));
      for_each_cell(open, [&](std::uint32_t row) {
        const std::uint32_t depth = rows.first_stop(stops, row, 0);
        if (depth == Rows::kPastEnd) return;
        open ^= std::uint64_t{1} << row;
        depths[rows.number_of(row)] = 4 * travelled + depth;
      });
    }
  }

 private:
  /// Moves a level-0 key that the table lacks to the far end of its full cell. False if it is empty instead.
  VOXHOOD_HD static bool cross_full_cell(const BrickTable& table, int face, BrickKey& key,
                                         std::uint32_t& travelled) {
    for (BrickKey cell = key; !cell.is_root(); cell = cell.parent()) {
      const std::uint64_t above = table.mask_of(cell.parent().order());
      if (above == 0) continue;
      const Triple<std::uint32_t> from = Triple<std::uint32_t>::of(key);
      const std::uint32_t along = from[axis_of(face)];
      const std::uint32_t left = (looks_up(face) ? ~along : along) & ((1U << 2 * cell.level) - 1);
      const Triple<std::uint32_t> to =
          from + Triple<std::uint32_t>::of(unit_along(axis_of(face))) * (looks_up(face) ? left : 0 - left);
      key = {to.x, to.y, to.z, 0};
      travelled += left;
      return (above & cell.bit_in_parent()) != 0;
    }
    return false;
  }
};

/// The voxels with a material that a bare voxel sees along the axes, and their vote.
class Witnesses {
 public:
  VOXHOOD_HD Witnesses(const RevealJob& job, const BareBrick& bare, std::uint32_t cell)
      : sharers_(job.sharers) {
    const BrickTable table(job.header);
    const Ints own = Ints::of(BrickKey::of_order(bare.order).voxel(cell));
    VOXHOOD_NO_UNROLL
    for (int face = 0; face < kFaces; ++face) {
      const Rows rows(face);
      const std::uint32_t row = rows.row_of(cell);
      std::uint32_t depth = rows.first_stop(bare.stops, row, rows.depth_of(cell));
      if (depth == Rows::kPastEnd) depth = bare.stop_depths[face][rows.number_of(row)];
      if (depth <= rows.depth_of(cell)) continue;
      const auto distance = static_cast<std::int32_t>(depth - rows.depth_of(cell));
      const Int3 voxel = own + unit_along(axis_of(face)) * (looks_up(face) ? distance : -distance);
      const std::uint32_t index = table.index_of(voxel);
      if (index == kNoIndex) continue;
      insert({BrickKey::of_voxel(voxel).order(), cell_index(voxel), distance, job.materials.at(index)});
    }
  }

  [[nodiscard]] VOXHOOD_HD VoxelMaterial verdict() const {
    if (count_ == 0) return {};
    std::uint32_t winner = kNoId;
    int most = 0;
    for (int number = 0; number < count_ && most < count_; ++number) {
      const Witness& witness = all_[number];
      if (const int votes = votes_for(witness.material.instance_id); votes > most) {
        winner = witness.material.instance_id;
        most = votes;
      }
      // Sharers come in any order, so the lowest id wins among equals.
      const int to_beat = most;
      for_each_sharer_of(witness, [&](std::uint32_t id) {
        const int votes = votes_for(id);
        if (votes <= to_beat || votes < most || (votes == most && id > winner)) return;
        winner = id;
        most = votes;
      });
    }
    for (int number = 0; number < count_; ++number) {
      if (all_[number].material.instance_id == winner) return all_[number].material;
    }
    return {winner, all_[0].material.color};
  }

 private:
  struct Witness {
    Order brick;
    std::uint32_t cell;
    std::int32_t distance;
    VoxelMaterial material;
  };

  /// The nearest comes first, and among equals the earlier face.
  VOXHOOD_HD void insert(const Witness& witness) {
    int place = count_++;
    for (; place > 0 && all_[place - 1].distance > witness.distance; --place) all_[place] = all_[place - 1];
    all_[place] = witness;
  }

  template <class Visit>
  VOXHOOD_HD void for_each_sharer_of(const Witness& witness, Visit visit) const {
    for_each_sharer(sharers_, witness.brick, [&](const Sharer& sharer) {
      if (has_cell(sharer.cells, witness.cell)) visit(sharer.id());
    });
  }

  [[nodiscard]] VOXHOOD_HD int votes_for(std::uint32_t id) const {
    int votes = 0;
    for (int number = 0; number < count_; ++number) {
      bool has_id = all_[number].material.instance_id == id;
      if (!has_id) {
        for_each_sharer_of(all_[number], [&](std::uint32_t other) { has_id = has_id || other == id; });
      }
      votes += has_id ? 1 : 0;
    }
    return votes;
  }

  const Sharers* sharers_;
  Witness all_[kFaces]{};
  int count_ = 0;
};

/// One step for each cell of a bare brick.
struct ChooseMaterialStep : RevealJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return 64 * list.size(); }

  VOXHOOD_HD void operator()(std::size_t item) const {
    BareBrick& bare = list.bricks[item / 64];
    const auto cell = static_cast<std::uint32_t>(item % 64);
    if (has_cell(bare.blank, cell)) bare.materials[cell] = Witnesses(*this, bare, cell).verdict();
  }
};

/// The same, after the edit has ended.
struct PutMaterialStep : RevealJob {
  const EditOutcome* outcome;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return outcome->overflow == EditOutcome::Overflow::none ? std::size_t{64} * outcome->bare_bricks : 0;
  }

  VOXHOOD_HD void operator()(std::size_t item) const {
    const BareBrick& bare = list.bricks[item / 64];
    const auto cell = static_cast<std::uint32_t>(item % 64);
    if (!has_cell(bare.blank, cell)) return;
    materials.put(BrickTable(header).indexed(BrickKey::of_order(bare.order)).index_of(cell),
                  bare.materials[cell]);
  }
};

}  // namespace voxhood::detail
