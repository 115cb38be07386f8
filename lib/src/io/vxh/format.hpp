// The project's own format, .vxh. docs/vxh.md gives the layout of each version.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "voxhood/grid_space.hpp"

namespace voxhood::detail::vxh {

inline constexpr std::uint32_t kVersion = 2;

/// How every version starts.
struct Start {
  std::array<char, 8> magic;
  std::uint32_t version;
};

/// Every version ends with the checksum of all before it.
using Checksum = std::uint32_t;

/// zlib's CRC-32. voxhood::io and the Python package each define it.
Checksum checksum_of(std::string_view bytes, Checksum before = 0);

struct FileHeader {
  Start start;
  std::uint32_t reserved;
  std::uint64_t file_bytes;
  std::uint64_t reserved_too;
};

using Tag = std::array<char, 4>;

inline constexpr Tag kGridTag{'G', 'R', 'I', 'D'};
inline constexpr Tag kBandTag{'B', 'A', 'N', 'D'};
inline constexpr Tag kTableTag{'T', 'A', 'B', 'L'};
inline constexpr Tag kLayerTag{'L', 'A', 'Y', 'R'};
inline constexpr Tag kSharersTag{'S', 'H', 'A', 'R'};

struct ChunkHeader {
  Tag tag;
  std::uint32_t reserved;
  std::uint64_t content_bytes;
};

/// A chunk's content, and the fill value within a layer's, are padded with zeros to a multiple of this.
inline constexpr std::uint64_t kAlignment = 16;

constexpr std::uint64_t padded(std::uint64_t bytes) { return divide_up(bytes, kAlignment) * kAlignment; }

struct GridRecord {
  std::uint32_t mode;
  std::uint32_t has_index;
  GridSpace space;
  double load_factor;
};

/// Only a distance field's file has one.
struct BandRecord {
  double band;
  double sheet_thickness;
  std::uint32_t encloses;
  std::uint32_t reserved;
};

/// The fill value and then the elements follow it.
struct LayerRecord {
  std::array<char, 64> name;  ///< Padded with zeros.
  std::uint32_t scalar_type;
  std::uint32_t scalar_count;
  std::uint32_t on_rebuild;
  std::uint32_t channel;
};

static_assert(sizeof(FileHeader) == 32 && sizeof(ChunkHeader) == 16 && sizeof(GridRecord) == 48 &&
              sizeof(BandRecord) == 24 && sizeof(LayerRecord) == 80);

}  // namespace voxhood::detail::vxh
