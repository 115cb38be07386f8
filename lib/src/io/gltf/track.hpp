#pragma once

#include <cstdint>
#include <vector>

namespace voxhood::detail::gltf {

class Document;

enum class Path : std::uint8_t { translation, rotation, scale, weights };

/// The key frames of one property of one node.
struct Track {
  enum class Interpolation : std::uint8_t { step, linear, cubic };

  std::size_t node;
  Path path;
  Interpolation interpolation;
  std::vector<double> times;
  std::vector<double> values;  ///< A cubic key has its value between two tangents.

  [[nodiscard]] std::vector<double> at_time(double seconds) const;
};

/// The tracks of the first animation, and of each later one that shares no property with those already taken.
/// So a file's first clip plays, and so do objects that each have their own clip.
std::vector<Track> read_tracks(const Document& document);

}  // namespace voxhood::detail::gltf
