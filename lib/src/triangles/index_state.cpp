#include "triangles/index_state.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "exec/buffers.hpp"
#include "exec/reduce.hpp"

namespace voxhood::detail::triangles {
namespace {

/// Enough for a surface whose triangles are of similar sizes.
TriangleCapacity usual_capacity(std::uint32_t triangles) {
  return {.bricks = triangles / 4 + 256, .entries = triangles * 4 + 1024};
}

TriangleCapacity larger_of(TriangleCapacity a, TriangleCapacity b) {
  return {std::max(a.bricks, b.bricks), std::max(a.entries, b.entries)};
}

Pose take_pose(ScratchLayout& layout, std::uint32_t triangles, bool has_remainders) {
  return {layout.take<Corners>(triangles), layout.take<Corners>(has_remainders ? triangles : 0),
          layout.take<Corners>(has_remainders ? triangles : 0)};
}

}  // namespace

IndexState::IndexState(const Context& context, double margin) : place_(context.place()), margin_(margin) {
  reserve(context, {}, {});
}

IndexState::Parts IndexState::divide(ScratchLayout& layout, TriangleCapacity capacity,
                                     const InputKind& kind) {
  ListJob job{};
  IndexArrays& index = job.index;
  index.header = layout.take<IndexHeader>(1);
  job.status = layout.take<TriangleIndexStatus>(1);
  const std::size_t first_zeroed = layout.bytes();
  job.tallies = layout.take<BuildTallies>(1);
  index.table = {layout.take<ListSlot>(std::size_t{capacity.bricks} * 2), capacity.bricks * 2};
  const std::span<std::byte> zeroed = layout.since(first_zeroed);
  index.entries = layout.take<Entry>(capacity.entries);
  job.pending = layout.take<PendingEntry>(capacity.entries);
  index.ids = layout.take<TriangleId>(kind.triangles);
  index.topologies = layout.take<Topology>(kind.triangles);
  index.footprints = layout.take<Footprint>(kind.triangles);
  index.piece_lines = layout.take<PieceLine>(kind.triangles);
  index.main_boxes = layout.take<UnitBox>(kind.triangles);
  index.stored_start = take_pose(layout, kind.triangles, kind.has_remainders);
  index.stored_end = take_pose(layout, kind.is_step ? kind.triangles : 0, kind.has_remainders);
  index.entry_capacity = capacity.entries;
  index.triangle_capacity = kind.triangles;
  return {job, zeroed};
}

void IndexState::reserve(const Context& context, TriangleCapacity capacity, const InputKind& kind) {
  if (capacity.bricks > kMaxListCapacity.bricks || capacity.entries > kMaxListCapacity.entries) {
    throw Error("a triangle index holds at most " + std::to_string(kMaxListCapacity.bricks) + " bricks and " +
                std::to_string(kMaxListCapacity.entries) + " entries");
  }
  const InputKind reserved{std::max(reserved_.triangles, kind.triangles),
                           reserved_.has_remainders || kind.has_remainders,
                           reserved_.is_step || kind.is_step};
  capacity = larger_of(larger_of(capacity, capacity_), usual_capacity(reserved.triangles));
  if (reserved == reserved_ && capacity.bricks == capacity_.bricks && capacity.entries == capacity_.entries) {
    return;
  }

  context.wait_to("grow a triangle index (build it once first)");
  ScratchLayout measured;
  divide(measured, capacity, reserved);
  Buffer<std::byte> block = make_buffer<std::byte>(context, measured.bytes());
  ScratchLayout layout(block.data());
  const Parts parts = divide(layout, capacity, reserved);
  const TriangleIndexStatus status;
  IndexHeader header{};
  header.lacks_triangles = size_ > 0;
  context.copy_and_wait(parts.job.index.header, &header, sizeof header);
  context.copy_and_wait(parts.job.status, &status, sizeof status);
  block_ = std::move(block);
  parts_ = parts;
  capacity_ = capacity;
  reserved_ = reserved;
}

std::byte* IndexState::uploads(const Context& context, std::size_t bytes) {
  grow(context, uploads_, bytes);
  return uploads_.data();
}

void IndexState::enqueue_build(const Context& context, const InputKind& kind, const PoseInput& start,
                               const PoseInput& end) {
  reserve(context, {}, kind);
  const ListJob& job = parts_.job;
  BuildFacts facts{};
  facts.margin = rounded_up(margin_);
  facts.triangles = kind.triangles;
  facts.has_remainders = kind.has_remainders;
  facts.is_step = kind.is_step;
  const auto read_as = [&]<class Scalar>(Scalar) {
    reduce(context, kind.triangles,
           ReadStep<Scalar>{start, end, facts, job.index, &job.tallies->survey, &job.tallies->sizes});
  };
  context.fill(parts_.zeroed.data(), 0, parts_.zeroed.size());
  if (kind.has_remainders) {
    read_as(double{});
  } else {
    read_as(float{});
  }
  for_each(context, 1, FrameStep{job, facts});
  for_each(context, kind.triangles, PlaceStep{job});
  for_each(context, capacity_.entries, InsertStep{job});
  reduce(context, job.index.table.size, AllocateStep{job});
  for_each(context, std::size_t{capacity_.entries} + 1, ScatterStep{job});
  size_ = kind.triangles;
}

}  // namespace voxhood::detail::triangles
