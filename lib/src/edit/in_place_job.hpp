// What the steps of an edit in place share; see in_place.hpp. For portable sources.
#pragma once

#include <cstddef>
#include <cstdint>

#include "edit/walk.hpp"

namespace voxhood::detail {

struct InPlaceJob {
  ChangeList list;
  EditScratch::Records* records;
  TableHeader* header;
  Sharers* sharers;
  GridSource old;
  GridSource brush;  ///< Empty for a shape. A carve uses only its status.
  TableLimits limits;
  std::uint32_t* locks;
  std::uint32_t max_bare_bricks;

  bool is_solid;
  bool counts_in_status;

  [[nodiscard]] VOXHOOD_HD EditCounters& counters() const { return *list.counters; }
  [[nodiscard]] VOXHOOD_HD BrickSlot* slots() const {
    return const_cast<BrickSlot*>(BrickTable(header).slots());
  }
  [[nodiscard]] VOXHOOD_HD std::uint32_t* first_indices() const {
    return const_cast<std::uint32_t*>(BrickTable(header).first_indices());
  }

  [[nodiscard]] VOXHOOD_HD EditOutcome::Overflow overflow_after_walk() const {
    if (old.has_overflowed()) return EditOutcome::Overflow::grid;
    if (brush.has_overflowed()) return EditOutcome::Overflow::brush;
    if (!list.fits()) return EditOutcome::Overflow::list;
    return counters().bare_bricks > max_bare_bricks ? EditOutcome::Overflow::bare_list
                                                    : EditOutcome::Overflow::none;
  }

  [[nodiscard]] VOXHOOD_HD bool lacks_indices() const {
    return limits.has_index && header->indexed_voxels + counters().wanted_indices > limits.max_indices();
  }

  [[nodiscard]] VOXHOOD_HD EditOutcome::Overflow overflow() const {
    const bool is_short = counters().opened_slots < counters().wanted_slots || lacks_indices();
    const EditOutcome::Overflow earlier = overflow_after_walk();
    return earlier == EditOutcome::Overflow::none && is_short ? EditOutcome::Overflow::table : earlier;
  }

  [[nodiscard]] VOXHOOD_HD std::size_t listed() const {
    return overflow_after_walk() == EditOutcome::Overflow::none ? list.size() : 0;
  }
};

}  // namespace voxhood::detail
