// What a grid holds, as the fields of a JSON object.
#pragma once

#include <cstdint>
#include <cstring>
#include <iomanip>
#include <sstream>
#include <string>
#include <vector>
#include <voxhood/voxhood.hpp>

inline std::string hexadecimal(std::uint64_t number) {
  std::ostringstream text;
  text << '"' << std::hex << std::setfill('0') << std::setw(16) << number << '"';
  return text.str();
}

/// FNV-1a on 32-bit words, with a shift that brings high bits down again.
template <class Element>
std::uint64_t hash_of(const Element* elements, std::size_t count) {
  static_assert(sizeof(Element) % 4 == 0);
  const auto* const bytes = reinterpret_cast<const unsigned char*>(elements);
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (std::size_t offset = 0; offset < count * sizeof(Element); offset += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes + offset, 4);
    hash = (hash ^ word) * 0x100000001b3U;
    hash ^= hash >> 29;
  }
  return hash;
}

/// The table, and a hash of each channel that the grid keeps.
inline std::string contents_of(const voxhood::Grid& grid) {
  const voxhood::Statistics table = voxhood::statistics(grid);
  std::ostringstream text;
  text << "\"digest\": " << hexadecimal(table.digest) << ", \"voxels\": " << table.voxels
       << ", \"bricks\": " << table.bricks;
  const voxhood::Channels& channels = grid.channels();
  if (!channels.index) return text.str();

  const voxhood::Attributes attributes = voxhood::read_attributes(grid);
  text << ", \"index_count\": " << attributes.index_count;
  const auto add = [&](const char* name, bool is_kept, const auto& elements) {
    if (is_kept) text << ", \"" << name << "\": " << hexadecimal(hash_of(elements.data(), elements.size()));
  };
  add("coordinates", channels.voxels, attributes.voxels);
  add("instance_ids", channels.instance_ids, attributes.instance_ids);
  add("triangle_ids", channels.triangle_ids, attributes.triangle_ids);
  add("normals", channels.normals, attributes.normals);
  add("colors", channels.colors, attributes.colors);
  return text.str();
}

/// A grid does not tell the load factor of its settings, but the size of a repacked copy does.
inline std::string settings_of(const voxhood::Grid& grid) {
  voxhood::Grid copy = grid.copy_to(grid.memory());
  voxhood::Editor().repack(copy);
  const voxhood::GridSpace& space = grid.space();
  const voxhood::Channels& kept = grid.channels();
  std::ostringstream text;
  text << "\"mode\": \"" << voxhood::name_of(grid.mode()) << "\", \"voxel_size\": " << std::setprecision(17)
       << space.voxel_size << ", \"origin\": [" << space.origin.x << ", " << space.origin.y << ", "
       << space.origin.z << "], \"channels\": \"" << kept.index << kept.voxels << kept.instance_ids
       << kept.triangle_ids << kept.normals << kept.colors
       << "\", \"slots_when_repacked\": " << voxhood::statistics(copy).slots;
  return text.str();
}

/// What queries answer. Listing has no order, so the voxels' hashes are added up.
inline std::string answers_of(const voxhood::Grid& grid) {
  const std::vector<voxhood::Int3> voxels = voxhood::list_voxels(grid);
  const std::vector<std::uint8_t> found = voxhood::contains_voxels(grid, voxels);
  const std::vector<std::uint32_t> indices =
      grid.channels().index ? voxhood::index_voxels(grid, voxels) : std::vector<std::uint32_t>(voxels.size());
  std::uint64_t sum = 0;
  for (std::size_t number = 0; number < voxels.size(); ++number) {
    const voxhood::Int3& voxel = voxels[number];
    const std::int64_t answer[]{voxel.x, voxel.y, voxel.z, found[number], indices[number]};
    sum += hash_of(answer, 5);
  }
  return "\"lookups\": " + hexadecimal(sum) +
         ", \"probe_distances\": " + std::to_string(voxhood::statistics(grid).probe_histogram.size());
}
