// A PieceFinder's memory.
#pragma once

#include <cstdint>
#include <memory>

#include "pieces/piece_job.hpp"
#include "voxelize/workspace.hpp"

namespace voxhood::detail {

/// Its arrays never move, so that views and graphs stay valid. To grow, a finder replaces it.
struct PieceScratch {
  /// The fewest pieces that a finder holds.
  static constexpr std::uint32_t kMinCapacity = 1024;

  /// Returns `scratch`, after replacing it if it is null, too small, or belongs to another Place.
  static PieceScratch& in(const Context& context, std::unique_ptr<PieceScratch>& scratch, const Grid& grid,
                          std::uint64_t pieces = 0, std::uint64_t regions = 0);

  /// Throws unless there has been a search.
  static PieceScratch& after_search(const std::unique_ptr<PieceScratch>& scratch);

  PieceScratch(const Context& context, std::uint32_t table_slots, std::uint32_t pieces,
               std::uint32_t regions);

  /// The number of pieces. Throws if the search overflowed. Waits for the stream.
  [[nodiscard]] std::uint32_t checked_count(const Context& context) const;

  struct SortArrays {
    std::uint32_t* keys;
    std::uint32_t* moved_from;
    std::uint32_t* numbers[2];  ///< The passes take turns.
    std::byte* scratch;
  };

  /// What the host knows of the grid of the last search.
  struct Searched {
    GridSpace space;
    Mode mode;
    bool has_index;
  };

  Place place;
  std::uint32_t slots;
  Buffer<std::byte> block;
  PieceJob job{};
  SortArrays sort{};
  bool has_searched = false;
  Searched searched{};
  std::unique_ptr<Workspace> packing;  ///< For splits.
};

}  // namespace voxhood::detail
