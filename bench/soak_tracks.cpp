#include "soak_tracks.hpp"

#include <stdexcept>
#include <string_view>
#include <vector>

namespace voxhood::bench {
namespace {

template <class T>
std::uint64_t hash_of_bytes(const std::vector<T>& elements) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(T)});
}

bool has_fitted(bool has_overflowed, bool is_empty) {
  if (has_overflowed && !is_empty) throw std::runtime_error("a build has overflowed, but has left something");
  return !has_overflowed;
}

const Grid& table_in(const Grid* grid) { return *grid; }
const Grid& table_in(const DistanceField* field) { return field->bricks(); }

template <class Table, class Builder>
class RebuiltTable final : public Rebuilt {
 public:
  RebuiltTable(Table table, Stream stream) : table_(std::move(table)), stream_(stream) {}

  std::uint32_t build(const Scene& scene) override {
    builder_.build(table_, scene, stream_);
    return table_.status(stream_).needed_capacity;
  }

  bool build_within_capacity(const Scene& scene) override {
    builder_.build_async(table_, scene, stream_);
    return has_fitted(table_.status(stream_).overflowed, statistics(table_in(&table_), stream_).voxels == 0);
  }

  [[nodiscard]] std::uint64_t digest() const override {
    const Grid& grid = table_in(&table_);
    std::uint64_t hash = statistics(grid, stream_).digest;
    if (grid.channels().instance_ids) {
      hash ^= hash_of_bytes(read_layer<std::uint32_t>(grid, "instance_ids", stream_));
    }
    if (grid.has_layer("distances")) {
      hash ^= hash_of_bytes(read_layer<std::int16_t>(grid, "distances", stream_));
    }
    return hash;
  }

 private:
  Table table_;
  Builder builder_;
  Stream stream_;
};

/// Its capacity counts entries.
class RebuiltIndex final : public Rebuilt {
 public:
  RebuiltIndex(std::span<const Float3> probes, std::uint32_t capacity, MemoryResource& memory, Stream stream)
      : index_({.memory = &memory}, stream), probes_(probes, memory, stream), stream_(stream) {
    index_.reserve({.bricks = capacity, .entries = capacity}, stream);
  }

  std::uint32_t build(const Scene& scene) override {
    index_.build(scene, stream_);
    return index_.status(stream_).needed_capacity.entries;
  }

  bool build_within_capacity(const Scene& scene) override {
    index_.build_async(scene, stream_);
    Buffer<TriangleHit> hit(1, index_.memory(), stream_);
    closest_points_async(index_, std::span(probes_).first(1), HUGE_VAL, hit, {}, stream_);
    return has_fitted(index_.status(stream_).overflowed, !hit.download(stream_).front());
  }

  [[nodiscard]] std::uint64_t digest() const override {
    return hash_of_bytes(closest_points(index_, probes_, HUGE_VAL, {}, stream_));
  }

 private:
  TriangleIndex index_;
  Buffer<Float3> probes_;
  Stream stream_;
};

}  // namespace

MakeRebuilt rebuilt_grid(const GridSpace& space, Mode mode, const Channels& channels) {
  return [=](std::uint32_t capacity, MemoryResource& memory, Stream stream) {
    return std::make_unique<RebuiltTable<Grid, Voxelizer>>(
        Grid({.space = space, .mode = mode, .channels = channels, .capacity = capacity, .memory = &memory},
             stream),
        stream);
  };
}

MakeRebuilt rebuilt_field(const GridSpace& space) {
  return [=](std::uint32_t capacity, MemoryResource& memory, Stream stream) {
    return std::make_unique<RebuiltTable<DistanceField, FieldBuilder>>(
        DistanceField({.space = space, .capacity = capacity, .memory = &memory}, stream), stream);
  };
}

MakeRebuilt rebuilt_index(std::span<const Float3> probes) {
  return [own = std::vector(probes.begin(), probes.end())](std::uint32_t capacity, MemoryResource& memory,
                                                           Stream stream) {
    return std::make_unique<RebuiltIndex>(own, capacity, memory, stream);
  };
}

}  // namespace voxhood::bench
