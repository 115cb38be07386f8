// Holds a shader's answers to the host's. Each check throws at the first that differs.
#pragma once

#include <map>
#include <voxhood/gl.hpp>

#include "brick_key.hpp"
#include "questions.hpp"

inline void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string(what) + " differs from the host's");
}

inline double gap(voxhood::Double3 a, voxhood::Double3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

/// Single precision is good enough for world coordinates only here.
inline bool is_near_origin(voxhood::Int3 voxel) {
  return std::max({std::abs(voxel.x), std::abs(voxel.y), std::abs(voxel.z)}) < 128;
}

/// The probe distance of each brick, by the two words of its slot that name it.
using ProbeDistances = std::map<std::pair<std::uint32_t, std::uint32_t>, std::int32_t>;

/// The host has only a histogram of them. So this scans all slots, without the guide words, and checks the
/// scan by that.
inline ProbeDistances scan_slots(const voxhood::gl::BufferRange& table, const voxhood::Grid& host) {
  std::vector<std::uint32_t> words(static_cast<std::size_t>(table.bytes) / 4);
  glGetNamedBufferSubData(table.buffer, table.offset, table.bytes, words.data());
  const std::uint64_t buckets = words.at(19);
  const std::uint32_t slots = words.at(23);
  const std::size_t first_slot = 32 + (buckets + 7) / 8 * 8;

  ProbeDistances distances;
  std::vector<std::uint32_t> histogram;
  for (std::uint32_t slot = 0; slot < slots; ++slot) {
    const auto word = [&](std::size_t number) { return words.at(first_slot + 4 * slot + number); };
    if ((word(2) | word(3)) == 0) continue;
    const auto distance = static_cast<std::uint32_t>(slot - 2 * (word(1) * buckets >> 32));
    require(distance < slots, "a brick's home");
    distances[{word(0), word(1)}] = static_cast<std::int32_t>(distance);
    histogram.resize(std::max<std::size_t>(histogram.size(), distance + 1));
    ++histogram[distance];
  }
  require(histogram == voxhood::statistics(host).probe_histogram, "the buffer's histogram of probe distances");
  return distances;
}

inline void check_lookup(const voxhood::GridView& host, const ProbeDistances& distances, voxhood::Int3 voxel,
                         const Answer& answer) {
  const bool is_set = host.contains_voxel(voxel);
  require(answer.is_set == is_set && answer.is_in_empty_grid == 0, "voxhood_contains_voxel");
  require(answer.index == host.index_of_voxel(voxel), "voxhood_index_of_voxel");
  const auto brick = distances.find({BrickKey::of(voxel).high, BrickKey::of(voxel).hash()});
  require(answer.probe_distance == (is_set && brick != distances.end() ? brick->second : -1),
          "voxhood_probe_distance");
  require(answer.constants[0] == voxhood::kNoIndex && answer.constants[1] == voxhood::kNoId &&
              answer.constants[2] == voxhood::kCoordinateLimit,
          "a constant");
}

inline void check_channels(const voxhood::AttributeArrays& host, const Answer& answer) {
  const std::uint32_t index = answer.index;
  if (index == voxhood::kNoIndex) return;
  require(host.voxels == nullptr || host.voxels[index] == answer.coordinates, "Part::voxels");
  require(host.instance_ids == nullptr || host.instance_ids[index] == answer.instance_id, "Part::instance_ids");
  require(host.triangle_ids == nullptr || host.triangle_ids[index] == answer.triangle_id, "Part::triangle_ids");
  require(host.normals == nullptr || host.normals[index] == answer.normal, "Part::normals");
  require(host.colors == nullptr || host.colors[index] == answer.color, "Part::colors");
}

inline void check_spaces(const voxhood::GridSpace& space, voxhood::Int3 voxel, const Answer& answer) {
  require(gap(answer.world_center, space.center_of(voxel)) < 1e-3 * space.voxel_size, "voxhood_to_world");
  require(gap(answer.center, {voxel.x + 0.5, voxel.y + 0.5, voxel.z + 0.5}) < 1e-3, "voxhood_to_voxels");
  require(answer.voxel_at_center == voxel, "voxhood_voxel_at");
}

/// A shader's ray and answer are in `frame`: counted from its origin, in units of its voxel size.
///
/// Rounding may take a ray past an edge that the host's clips, or the reverse. So it returns false, and does
/// not throw, if the host agrees only for a ray that is moved a little.
inline bool check_ray(const voxhood::GridView& host, const voxhood::GridSpace& frame, const voxhood::Ray& ray,
                      const RayAnswer& answer, const char* what) {
  const double slack = 1e-3 * host.space().voxel_size;
  const auto in_world = [&](voxhood::Double3 point) {
    return voxhood::Double3{frame.origin.x + frame.voxel_size * point.x, frame.origin.y + frame.voxel_size * point.y,
                            frame.origin.z + frame.voxel_size * point.z};
  };
  const auto agrees = [&](int x, int y, int z) {
    const voxhood::Double3 start = in_world(ray.origin);
    const voxhood::Hit hit = voxhood::cast_ray(host, {{start.x + x * slack, start.y + y * slack, start.z + z * slack},
                                                      ray.direction,
                                                      ray.max_distance * frame.voxel_size});
    if (!hit.is_hit || answer.is_hit == 0) return hit.is_hit == (answer.is_hit != 0);
    // The flatter a ray meets a face, the further an error moves the hit along it.
    const double cosine = std::abs(hit.normal.x * ray.direction.x + hit.normal.y * ray.direction.y +
                                   hit.normal.z * ray.direction.z) / gap(ray.direction, {});
    const double tolerance = 4 * slack / (hit.started_inside ? 1 : cosine);
    return hit.voxel == answer.voxel && hit.started_inside == (answer.started_inside != 0) &&
           hit.normal == answer.normal && std::abs(hit.distance - answer.distance * frame.voxel_size) < tolerance &&
           gap(hit.point, in_world(answer.point)) < tolerance;
  };
  if (agrees(0, 0, 0)) return true;
  bool grazes = false;
  for (int way = 0; way < 27 && !grazes; ++way) grazes = agrees(way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1);
  require(grazes, what);
  return false;
}

/// `host` must be in the CPU's memory.
inline void check_answers(const voxhood::Grid& host, const ProbeDistances& distances,
                          const std::vector<Question>& questions, const std::vector<Answer>& answers) {
  const voxhood::GridView view = host.view();
  const double size = host.space().voxel_size;
  const voxhood::Double3 origin = host.space().origin;
  std::size_t hits = 0;
  std::size_t reads = 0;
  std::size_t grazes = 0;
  for (std::size_t number = 0; number < questions.size(); ++number) {
    const Question& question = questions[number];
    const Answer& answer = answers[number];
    const voxhood::Int3 voxel = question.voxel;
    try {
      check_lookup(view, distances, voxel, answer);
      check_channels(view.attributes(), answer);
      const voxhood::GridSpace at_voxel{
          size, {origin.x + size * voxel.x, origin.y + size * voxel.y, origin.z + size * voxel.z}};
      grazes += !check_ray(view, at_voxel, {question.offset, question.direction, question.max_distance},
                           answer.ray_in_voxels, "voxhood_cast_ray_in_voxels");
      hits += answer.ray_in_voxels.is_hit;
      reads += answer.reads;
      if (!is_near_origin(voxel)) continue;
      check_spaces(host.space(), voxel, answer);
      grazes += !check_ray(view, {}, {question.world_origin, question.direction, question.world_max_distance},
                           answer.ray_in_world, "voxhood_cast_ray");
    } catch (const std::exception& error) {
      throw std::runtime_error("question " + std::to_string(number) + ": " + error.what());
    }
  }
  if (grazes > questions.size() / 100) throw std::runtime_error("too many rays agree only when moved");
  if (view.voxel_count() > 0 && (hits < questions.size() / 4 || reads == 0)) {
    throw std::runtime_error("too few rays hit, or they count no reads");
  }
}
