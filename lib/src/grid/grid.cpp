#include "voxhood/grid.hpp"

#include <cmath>
#include <sstream>
#include <string>
#include <utility>

#include "grid/grid_access.hpp"
#include "grid/snapping_unit.hpp"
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

Mode checked(Mode mode) {
  if (mode > Mode::filled) refuse("mode", static_cast<double>(mode), "one of those that Mode names");
  return mode;
}

Channels with_index(Channels channels) {
  channels.index = channels.index || channels.voxels || detail::needs_triangles(channels);
  return channels;
}

/// In the order of AttributeArrays; zero for a channel that is not kept.
std::array<std::size_t, 5> element_bytes(const Channels& channels) {
  const auto if_kept = [](bool is_kept, std::size_t bytes) { return is_kept ? bytes : 0; };
  return {if_kept(channels.voxels, sizeof(Int3)), if_kept(channels.instance_ids, sizeof(std::uint32_t)),
          if_kept(channels.triangle_ids, sizeof(std::uint32_t)), if_kept(channels.normals, sizeof(Float3)),
          if_kept(channels.colors, sizeof(Color))};
}

}  // namespace

std::size_t detail::GridAccess::used_bytes(const Grid& grid, const TableHeader& header, std::size_t part) {
  return part == 0 ? table_bytes(header) : header.indexed_voxels * element_bytes(grid.channels_).at(part - 1);
}

Grid::Grid(const GridSettings& settings, Stream stream)
    : space_(checked(settings.space)),
      mode_(checked(settings.mode)),
      channels_(with_index(settings.channels)),
      load_factor_(checked_load_factor(settings.load_factor)),
      capacity_(checked_capacity(settings.capacity)),
      memory_(&detail::memory_for(settings.backend, settings.memory)),
      table_(detail::GridAccess::room(*this).bytes(), 1, detail::place_of(*memory_), stream),
      status_(std::vector<BuildStatus>(1), *memory_, stream) {
  const detail::TableHeader empty;
  table_.write(&empty, sizeof empty, stream);
  const std::size_t indices = detail::GridAccess::room(*this).most_indices();
  for (std::size_t channel = 0; channel < attributes_.size(); ++channel) {
    attributes_[channel] = {indices * element_bytes(channels_)[channel], 1, detail::place_of(*memory_),
                            stream};
  }
}

GridView Grid::view() const& {
  const detail::ChannelArrays arrays = detail::GridAccess::channels(*this);
  return {header(),
          space_,
          {arrays.voxels, arrays.instance_ids, arrays.triangle_ids, arrays.normals, arrays.colors}};
}

void Grid::reserve(std::uint32_t capacity, Stream stream) {
  if (checked_capacity(capacity) > capacity_) *this = copied(*memory_, capacity, stream);
}

BuildStatus Grid::status(Stream stream) const { return status_.download(stream).front(); }

void Grid::status_async(BuildStatus* destination, Stream stream) const {
  if (destination == nullptr) throw Error("the status's destination is null");
  detail::device_for(backend()).copy(destination, status_.data(), sizeof(BuildStatus), stream);
}

Grid Grid::copy_to(MemoryResource& memory, Stream stream) const { return copied(memory, capacity_, stream); }

Grid Grid::copied(MemoryResource& memory, std::uint32_t capacity, Stream stream) const {
  GridSettings settings = detail::GridAccess::settings(*this);
  settings.capacity = capacity;
  settings.memory = &memory;
  Grid copy(settings, stream);
  detail::GridAccess::copy_contents(*this, copy, stream);
  return copy;
}

void detail::GridAccess::copy_contents(const Grid& from, Grid& to, Stream stream) {
  Device& device = device_for(from.backend() == Backend::cuda ? Backend::cuda : to.backend());
  const TableHeader header = read_header(from, stream);
  for (std::size_t number = 0; number <= from.attributes_.size(); ++number) {
    if (const std::size_t bytes = used_bytes(from, header, number); bytes > 0) {
      device.copy_and_wait(part(to, number).data(), part(from, number).data(), bytes, stream);
    }
  }
  to.status_.upload(from.status_.download(stream), stream);
}

}  // namespace voxhood
