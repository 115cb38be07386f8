#include "voxhood/grid.hpp"

#include <cmath>
#include <sstream>
#include <string>
#include <utility>

#include "exec/buffers.hpp"
#include "grid/grid_access.hpp"
#include "raster/snapping_unit.hpp"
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

Coloring checked(Coloring coloring) {
  if (coloring > Coloring::mean) {
    refuse("colouring", static_cast<double>(coloring), "one of those that Coloring names");
  }
  return coloring;
}

Channels with_index(Channels channels) {
  channels.index = channels.index || channels.voxels || detail::needs_triangles(channels);
  return channels;
}

Grid copy_with_capacity(const Grid& grid, MemoryResource& memory, std::uint32_t capacity, Stream stream) {
  GridSettings settings = detail::GridAccess::settings(grid);
  settings.capacity = capacity;
  settings.memory = &memory;
  Grid copy = detail::GridAccess::empty_like(grid, settings, stream);
  detail::GridAccess::copy_contents(grid, copy, stream);
  return copy;
}

}  // namespace

Grid::Grid(const GridSettings& settings, Stream stream) : Grid(settings, /*has_blocks=*/false, stream) {}

Grid::Grid(const GridSettings& settings, bool has_blocks, Stream stream)
    : space_(checked(settings.space)),
      mode_(checked(settings.mode)),
      channels_(with_index(settings.channels)),
      coloring_(checked(settings.coloring)),
      cuts_out_(settings.cuts_out),
      load_factor_(checked_load_factor(settings.load_factor)),
      capacity_(checked_capacity(settings.capacity)),
      has_blocks_(has_blocks),
      place_(detail::place_for(settings.backend, settings.memory)),
      table_(detail::Context(place_, stream), detail::GridAccess::limits(*this).bytes()),
      status_(std::vector<BuildStatus>(1), memory(), stream) {
  const detail::TableHeader empty;
  table_.write(&empty, sizeof empty, stream);
  for (const detail::ChannelName& entry : detail::kChannels) {
    if (!(channels_.*entry.is_kept)) continue;
    detail::GridAccess::append_layer(detail::Context(place_, stream), *this,
                                     detail::layer_info_for(entry.channel));
    layers_.back().channel = entry.channel;
  }
  if (!channels_.instance_ids) return;
  sharers_ = detail::Allocation(detail::Context(place_, stream), detail::sharers_for(capacity_).bytes());
  const detail::Sharers none{};
  sharers_.write(&none, sizeof none, stream);
}

void Grid::check_not_moved() const {
  if (table_.data() == nullptr) detail::refuse_moved_from("the grid");
}

const detail::TableHeader* Grid::header() const {
  check_not_moved();
  return table_.data<detail::TableHeader>();
}

detail::Context detail::context_of(const Grid& grid, Stream stream) {
  return {GridAccess::place(grid), stream};
}

GridView Grid::view() const& {
  const detail::ChannelArrays arrays = detail::GridAccess::channels(*this);
  return {header(),
          space_,
          {arrays.voxels, arrays.instance_ids, arrays.triangle_ids, arrays.normals, arrays.colors},
          detail::GridAccess::sharers(*this)};
}

void Grid::reserve(std::uint32_t capacity, Stream stream) {
  const detail::Context context = detail::context_of(*this, stream);
  if (checked_capacity(capacity) > capacity_) {
    *this = copy_with_capacity(*this, context.memory(), capacity, stream);
  }
}

BuildStatus Grid::status(Stream stream) const {
  return detail::download_one(detail::context_of(*this, stream), status_.data());
}

void Grid::status_async(BuildStatus* destination, Stream stream) const {
  if (destination == nullptr) throw Error("the status's destination is null");
  detail::context_of(*this, stream).copy(destination, status_.data(), sizeof(BuildStatus));
}

Grid Grid::copy_to(MemoryResource& memory, Stream stream) const {
  return copy_with_capacity(*this, memory, capacity_, stream);
}

void detail::GridAccess::copy_contents(const Grid& from, Grid& to, Stream stream) {
  // Only a GPU can copy between the two back ends.
  const Context context = context_of(from.backend() == Backend::cuda ? from : to, stream);
  const TableHeader header = read_header(from, stream);
  for (std::size_t number = 0; number < part_count(from); ++number) {
    context.copy_and_wait(part(to, number).data(), part(from, number).data(),
                          used_bytes(from, header, number));
  }
  if (const Sharers* const block = sharers(from)) {
    context.copy_and_wait(sharers(to), block, download_one(context, block).bytes());
  }
  const BuildStatus status = from.status(stream);
  context.copy_and_wait(to.status_.data(), &status, sizeof status);
  if (!status.overflowed || previous_header(from) == nullptr) return;

  // The kept layers wait for the next build that does not overflow.
  const TableHeader previous = download_one(context, previous_header(from));
  context.copy_and_wait(previous_header(to), previous_header(from), table_bytes(previous));
  for (std::size_t number = 0; number < from.layers_.size(); ++number) {
    if (from.layers_[number].info.on_rebuild != OnRebuild::keep) continue;
    context.copy_and_wait(to.layers_[number].previous.data(), from.layers_[number].previous.data(),
                          used_bytes(from, previous, number + 1));
  }
}

}  // namespace voxhood
