#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "triangles/build/list_steps.hpp"
#include "triangles/build/read_step.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/detail/exec/scratch_layout.hpp"

namespace voxhood::detail::triangles {

/// What a build's input asks of the memory.
struct InputKind {
  std::uint32_t triangles = 0;
  bool has_remainders = false;
  bool is_step = false;

  friend bool operator==(const InputKind&, const InputKind&) = default;
};

/// A TriangleIndex's memory, and the build that fills it.
class IndexState {
 public:
  IndexState(const Context& context, double margin);

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] double margin() const { return margin_; }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] TriangleCapacity capacity() const { return capacity_; }
  [[nodiscard]] std::size_t bytes() const { return block_.size() + uploads_.size(); }
  [[nodiscard]] const ListJob& job() const { return parts_.job; }

  void reserve(const Context& context, TriangleCapacity capacity, const InputKind& kind);

  /// Scratch memory for the arrays of a mesh in host memory.
  std::byte* uploads(const Context& context, std::size_t bytes);

  void enqueue_build(const Context& context, const InputKind& kind, const PoseInput& start,
                     const PoseInput& end);

 private:
  struct Parts {
    ListJob job;
    std::span<std::byte> zeroed;  ///< What each build clears.
  };

  static Parts divide(ScratchLayout& layout, TriangleCapacity capacity, const InputKind& kind);

  Place place_;
  double margin_;
  std::uint32_t size_ = 0;
  TriangleCapacity capacity_;
  InputKind reserved_;
  Buffer<std::byte> block_;
  Buffer<std::byte> uploads_;
  Parts parts_{};
};

}  // namespace voxhood::detail::triangles
