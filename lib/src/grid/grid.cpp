#include "voxhood/grid.hpp"

#include <cmath>
#include <sstream>
#include <string>
#include <utility>

#include "grid/snapping_unit.hpp"
#include "table/table_room.hpp"
#include "voxhood/error.hpp"

namespace voxhood {
namespace {

[[noreturn]] void refuse(const char* setting, double value, const char* rule) {
  std::ostringstream message;
  message << "the " << setting << " is " << value << "; it must be " << rule;
  throw Error(message.str());
}

GridSpace checked(const GridSpace& space) {
  if (!(space.voxel_size > 0) || !std::isfinite(space.voxel_size)) {
    refuse("voxel size", space.voxel_size, "positive and finite");
  }
  if (!std::isfinite(detail::kUnitsPerVoxel / space.voxel_size)) {
    refuse("voxel size", space.voxel_size, "large enough to divide by");
  }
  for (const double coordinate : {space.origin.x, space.origin.y, space.origin.z}) {
    if (!std::isfinite(coordinate)) refuse("origin's coordinate", coordinate, "finite");
  }
  return space;
}

double checked_load_factor(double load_factor) {
  if (std::isnan(load_factor) || load_factor < 0.25 || load_factor > 0.99) {
    refuse("load factor", load_factor, "from 0.25 to 0.99");
  }
  return load_factor;
}

std::uint32_t checked_capacity(std::uint32_t capacity) {
  if (capacity > kMaxCapacity) {
    throw Error("a capacity of " + std::to_string(capacity) + " bricks is past the limit of " +
                std::to_string(kMaxCapacity));
  }
  return capacity;
}

/// Copies the part of a table's allocation that is in use, and waits.
void copy_table(detail::Device& device, const detail::Allocation& destination,
                const detail::Allocation& source, Stream stream) {
  detail::TableHeader header;
  source.read(&header, sizeof header, stream);
  device.copy_and_wait(destination.data(), source.data(),
                       detail::table_bytes(header.start.buckets, header.size.slots), stream);
}

}  // namespace

Grid::Grid(const GridSettings& settings, Stream stream)
    : space_(checked(settings.space)),
      load_factor_(checked_load_factor(settings.load_factor)),
      capacity_(checked_capacity(settings.capacity)),
      memory_(&detail::memory_for(settings.backend, settings.memory)),
      table_(detail::TableRoom{capacity_, load_factor_}.bytes(), 1, detail::place_of(*memory_), stream),
      status_(std::vector<BuildStatus>(1), *memory_, stream) {
  const detail::TableHeader empty;
  table_.write(&empty, sizeof empty, stream);
}

void Grid::reserve(std::uint32_t capacity, Stream stream) {
  if (checked_capacity(capacity) <= capacity_) return;
  detail::Allocation grown(detail::TableRoom{capacity, load_factor_}.bytes(), 1, detail::place_of(*memory_),
                           stream);
  copy_table(detail::device_for(backend()), grown, table_, stream);
  table_ = std::move(grown);
  capacity_ = capacity;
}

BuildStatus Grid::status(Stream stream) const { return status_.download(stream).front(); }

void Grid::status_async(BuildStatus* destination, Stream stream) const {
  if (destination == nullptr) throw Error("the status's destination is null");
  detail::device_for(backend()).copy(destination, status_.data(), sizeof(BuildStatus), stream);
}

Grid Grid::copy_to(MemoryResource& memory, Stream stream) const {
  Grid copy({.space = space_, .load_factor = load_factor_, .capacity = capacity_, .memory = &memory}, stream);
  copy_table(detail::device_for(backend() == Backend::cuda ? Backend::cuda : copy.backend()), copy.table_,
             table_, stream);
  copy.status_.upload(status_.download(stream), stream);
  return copy;
}

}  // namespace voxhood
