#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "timing.hpp"
#include "triangle_inputs.hpp"
#include "voxhood/triangle_pairs.hpp"

namespace voxhood::bench {

/// An index over an input in the back end's memory. Each `time_` function adds checked rows to a section.
class TimedIndex {
 public:
  struct Settings {
    double margin = 0;
    std::vector<Double3> next_vertices{};  ///< Empty unless the index is one of a step.
    std::string prefix{};                  ///< Of each row's name.
  };

  /// The input and the section must outlive it.
  TimedIndex(const TriangleInput& input, Settings settings, const Stopwatch& stopwatch, Section& section);

  void time_build();

  /// Times a build together with the count. With `is_thorough`, also the count alone, both as a graph, and a
  /// list, which hard input may make too long for any memory.
  void time_candidates(bool is_thorough);

  /// Returns how many there are.
  std::size_t time_intersections();

  void time_near_pairs();

  /// Also times the safe step.
  void time_impacts();

  void time_rays(const std::string& name, std::span<const Ray> rays);
  void time_closest_points(const std::string& name, std::span<const Double3> points, double radius);

 private:
  /// Points in the back end's memory, in the input's precision.
  struct LocalPoints {
    Buffer<Float3> floats;
    Buffer<Double3> doubles;

    [[nodiscard]] PointSpan span() const {
      return doubles.size() > 0 ? PointSpan(doubles) : PointSpan(floats);
    }
  };

  template <class Pair>
  using ListAsync = void (TrianglePairFinder::*)(const TriangleIndex&, const TrianglePairQuery&,
                                                 std::span<Pair>, std::uint64_t*, Stream);

  [[nodiscard]] Stream stream() const { return stopwatch_.machine->stream(); }
  [[nodiscard]] MemoryResource& memory() const { return stopwatch_.machine->memory(); }
  [[nodiscard]] LocalPoints uploaded(std::span<const Double3> points) const;
  [[nodiscard]] MeshView mesh() const { return {vertices_.span(), indices_}; }

  void build_async();
  Timing& time(const std::string& name, const Work& work, const Work& prepare = {});

  template <class Pair>
  [[nodiscard]] std::uint64_t length_of(ListAsync<Pair> list_async) const;

  /// Times a list into an array of just its length, and returns the list.
  template <class Pair>
  std::vector<Pair> time_list(const std::string& name, ListAsync<Pair> list_async);

  /// Times enqueue(hits), and returns the hits.
  template <class Enqueue>
  std::vector<TriangleHit> time_hits(const std::string& name, std::size_t count, Enqueue enqueue);

  /// For the last row.
  void require(bool is_right) const;

  const TriangleInput* input_;
  Settings settings_;
  Stopwatch stopwatch_;
  Section* section_;
  LocalPoints vertices_;
  LocalPoints next_vertices_;
  Buffer<std::uint32_t> indices_;
  TriangleIndex index_;
};

}  // namespace voxhood::bench
