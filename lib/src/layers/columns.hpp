// Copies elements between layers whose types only the host knows. An element is split into columns of a few
// bytes. Each column carries its part of the fill value, so a kernel's arguments describe the entire copy.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "layers/raw_memory.hpp"
#include "voxhood/detail/layers/layer.hpp"
#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

/// Where a voxel's values are: at an index of the first or the second of two grids, or nowhere.
struct Origin {
  std::uint32_t index = kNoIndex;
  bool is_second = false;
};

/// What one layer is to take from up to two others.
struct LayerCopy {
  const Layer* layer;
  std::byte* destination;            ///< An array of the layer's elements.
  const std::byte* first = nullptr;  ///< Null if that grid lacks the layer.
  const std::byte* second = nullptr;
  const void* paint = nullptr;  ///< In host memory. It stands in for the fill value of new voxels.

  static LayerCopy into(const Layer& layer, const Layer* first = nullptr, const Layer* second = nullptr) {
    const auto elements_of = [](const Layer* from) {
      return from != nullptr ? from->elements.data<std::byte>() : nullptr;
    };
    return {&layer, layer.elements.data<std::byte>(), elements_of(first), elements_of(second)};
  }
};

class Column {
 public:
  static constexpr std::uint32_t kMaxBytes = 16;

  Column() = default;

  /// The part of the elements from `offset` on.
  Column(const LayerCopy& copy, std::uint32_t offset)
      : destination_(copy.destination + offset),
        first_(copy.first != nullptr ? copy.first + offset : nullptr),
        second_(copy.second != nullptr ? copy.second + offset : nullptr),
        stride_(static_cast<std::uint32_t>(copy.layer->info.type.bytes())),
        bytes_(static_cast<std::uint16_t>(smaller(stride_ - offset, kMaxBytes))),
        holds_voxels_(copy.layer->channel == Channel::voxels) {
    const std::byte* const fill = copy.layer->info.fill.data();
    std::memcpy(&fill_, fill + offset, bytes_);
    std::memcpy(&paint_, (copy.paint != nullptr ? static_cast<const std::byte*>(copy.paint) : fill) + offset,
                bytes_);
  }

  /// Gives a voxel its origin's element, or the paint if it has none.
  VOXHOOD_HD void put(std::size_t index, Int3 voxel, Origin origin) const {
    const std::byte* const source = origin.is_second ? second_ : first_;
    if (holds_voxels_) {
      reinterpret_cast<Int3*>(destination_)[index] = voxel;
    } else if (source == nullptr || origin.index == kNoIndex) {
      store(index, paint_);
    } else {
      store(index, load(source + std::size_t{origin.index} * stride_));
    }
  }

  VOXHOOD_HD void reset(std::size_t index) const { store(index, fill_); }

 private:
  struct Words {
    std::uint32_t words[kMaxBytes / 4];
  };

  // The loops have fixed lengths so that a GPU keeps the words in registers.

  [[nodiscard]] VOXHOOD_HD Words load(const std::byte* element) const {
    Words value{};
    if (stride_ % 4 == 0) {
      VOXHOOD_UNROLL
      for (std::uint32_t word = 0; word < kMaxBytes / 4; ++word) {
        if (4 * word < bytes_) value.words[word] = load_raw<std::uint32_t>(element, word);
      }
    } else {
      VOXHOOD_UNROLL
      for (std::uint32_t byte = 0; byte < kMaxBytes; ++byte) {
        if (byte < bytes_) value.words[byte / 4] |= static_cast<std::uint32_t>(element[byte]) << byte % 4 * 8;
      }
    }
    return value;
  }

  VOXHOOD_HD void store(std::size_t index, Words value) const {
    std::byte* const element = destination_ + index * stride_;
    if (stride_ % 4 == 0) {
      VOXHOOD_UNROLL
      for (std::uint32_t word = 0; word < kMaxBytes / 4; ++word) {
        if (4 * word < bytes_) store_raw(element, word, value.words[word]);
      }
    } else {
      VOXHOOD_UNROLL
      for (std::uint32_t byte = 0; byte < kMaxBytes; ++byte) {
        if (byte < bytes_) element[byte] = static_cast<std::byte>(value.words[byte / 4] >> byte % 4 * 8);
      }
    }
  }

  std::byte* destination_ = nullptr;
  const std::byte* first_ = nullptr;
  const std::byte* second_ = nullptr;
  std::uint32_t stride_ = 0;
  std::uint16_t bytes_ = 0;
  bool holds_voxels_ = false;
  Words fill_{};
  Words paint_{};
};

/// As many columns as one launch takes.
struct ColumnBatch {
  static constexpr std::uint32_t kCapacity = 8;

  Column columns[kCapacity];
  std::uint32_t count = 0;

  template <class Visit>
  VOXHOOD_HD void for_each(Visit visit) const {
    VOXHOOD_NO_UNROLL
    for (std::uint32_t column = 0; column < count; ++column) visit(columns[column]);
  }
};

inline std::vector<ColumnBatch> batches_of(std::span<const LayerCopy> copies) {
  std::vector<ColumnBatch> batches;
  for (const LayerCopy& copy : copies) {
    // A grid of no capacity has no arrays.
    const std::size_t bytes = copy.destination != nullptr ? copy.layer->info.type.bytes() : 0;
    for (std::uint32_t offset = 0; offset < bytes; offset += Column::kMaxBytes) {
      if (batches.empty() || batches.back().count == ColumnBatch::kCapacity) batches.emplace_back();
      batches.back().columns[batches.back().count++] = Column(copy, offset);
    }
  }
  return batches;
}

/// Gives each voxel of a brick the element of the same voxel in `first`, or else in `second`. Where the
/// destination is `first`'s own array, no voxel may move to a higher index that is in use.
VOXHOOD_HD inline void copy_brick(const Column& column, BrickKey key, IndexedBrick brick, IndexedBrick first,
                                  IndexedBrick second) {
  std::uint32_t index = brick.first_index;
  for_each_cell(brick.mask, [&](std::uint32_t cell) {
    Origin origin;
    if (has_cell(first.mask, cell)) {
      origin = {first.index_of(cell), /*is_second=*/false};
    } else if (has_cell(second.mask, cell)) {
      origin = {second.index_of(cell), /*is_second=*/true};
    }
    column.put(index++, key.voxel(cell), origin);
  });
}

/// A brick of a table that may be null, empty or without an index. Its mask is then zero.
VOXHOOD_HD inline IndexedBrick indexed_brick(const TableHeader* table, BrickKey key) {
  return table == nullptr || table->indexed_voxels == 0 ? IndexedBrick{} : BrickTable(table).indexed(key);
}

}  // namespace voxhood::detail
