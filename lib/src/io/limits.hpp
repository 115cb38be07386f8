// The limits that docs/files.md states.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "voxhood/error.hpp"

namespace voxhood::detail {

inline constexpr std::uint64_t kMaxFileBytes = 1ULL << 34;
inline constexpr std::uint64_t kMaxFileTriangles = 1U << 28;
inline constexpr std::uint64_t kMaxFileVertices = 3 * kMaxFileTriangles;
inline constexpr std::uint64_t kMaxFileInstances = 1U << 24;
inline constexpr std::uint64_t kMaxMtlBytes = 1U << 26;
inline constexpr std::uint64_t kMaxFileMaterials = 1U << 20;
inline constexpr std::uint64_t kMaxLinkedNameBytes = 4096;
inline constexpr std::uint64_t kMaxImageFileBytes = 1U << 30;
inline constexpr std::uint64_t kMaxMaskedTexels = 1U << 30;
inline constexpr std::uint64_t kMaxTableColumns = 4096;
inline constexpr std::uint64_t kMaxTableTitles = 100;
inline constexpr std::uint64_t kMaxPcdFields = 4096;
inline constexpr std::uint64_t kMaxPcdPointBytes = 1U << 20;
inline constexpr std::uint64_t kMaxVisibleFaces = kMaxFileTriangles / 2;
inline constexpr std::uint64_t kMaxCsvRows = 1U << 30;
inline constexpr std::uint64_t kMaxBinvoxSide = 4096;
inline constexpr std::uint64_t kMaxBinvoxVoxels = 1ULL << 32;
inline constexpr std::uint64_t kMaxVoxVoxels = 1U << 28;

inline void check_limit(std::uint64_t count, std::uint64_t limit, std::string_view things,
                        std::string_view remedy = "") {
  if (count <= limit) return;
  throw Error(std::to_string(count) + " " + std::string(things) + " are too many: the limit is " +
              std::to_string(limit) + std::string(remedy));
}

}  // namespace voxhood::detail
