// The key of a level-0 brick as the release stores it, computed without the library.
#pragma once

#include <cstdint>
#include <voxhood/grid_space.hpp>

struct BrickKey {
  std::uint32_t low;
  std::uint32_t high;

  static BrickKey of(voxhood::Int3 voxel) {
    const auto brick = [](std::int32_t at) { return static_cast<std::uint32_t>(at + (1 << 21)) >> 2; };
    return {brick(voxel.x) | brick(voxel.y) << 20, brick(voxel.y) >> 12 | brick(voxel.z) << 8};
  }

  voxhood::Int3 first_voxel() const {
    const auto voxel = [](std::uint32_t brick) { return static_cast<std::int32_t>(brick << 2) - (1 << 21); };
    return {voxel(low & 0xfffff), voxel(low >> 20 | (high & 0xff) << 12), voxel(high >> 8)};
  }

  std::uint32_t scrambled_high() const {
    const std::uint32_t product = (high ^ high >> 8) * 0x9e3779b1U;
    return product ^ product >> 15;
  }

  std::uint32_t hash() const {
    std::uint32_t bits = low ^ scrambled_high();
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
  }
};
