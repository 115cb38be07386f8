// Makes, builds, edits and combines grids.
#include <algorithm>
#include <memory>

#include "arrays/shapes.hpp"
#include "bind_tables.hpp"
#include "grid/grid_access.hpp"
#include "scene_object.hpp"

namespace voxhood::python {
namespace {

using GridPointer = std::unique_ptr<GridObject>;

GridPointer grid_with(const Call& call, GridSettings settings) {
  return std::make_unique<GridObject>(call, [&](MemoryResource& memory) {
    settings.memory = &memory;
    return Grid(settings, call.stream());
  });
}

GridPointer make_grid(const Call& call, const Space& space, Mode mode,
                      const std::vector<std::string>& channels, bool takes_layers) {
  GridSettings settings{.space = space_of(space), .mode = mode, .channels = channels_named(channels)};
  settings.channels.index = takes_layers && needs_index_for_order(mode);
  return grid_with(call, settings);
}

/// The call is on the new device.
GridPointer copy_of_grid(const GridObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  return std::make_unique<GridObject>(call,
                                      [&](MemoryResource& memory) { return self.grid.copy_to(memory); });
}

Mode mode_of(const GridObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  return self.grid.mode();
}

/// For a grid from a file, which may have come from C++.
void allow_layers(GridObject& self, const Call& call) {
  const Owner::Writing lock = self.writing(call);
  if (self.grid.channels().index || !needs_index_for_order(self.grid.mode())) return;
  self.grid.add_layer<std::uint8_t>("any", 0, OnRebuild::reset, call.stream());
  self.grid.remove_layer("any", call.stream());
}

void reserve_grid(GridObject& self, const Call& call, std::uint32_t capacity) {
  const Owner::Writing lock = self.writing(call);
  self.grid.reserve(capacity, call.stream());
}

void free_grid_scratch(GridObject& self, const Call& call) {
  const Owner::Writing lock = self.writing(call);
  self.voxelizer = {};
}

void build_grid(GridObject& self, const Call& call, const Triangles& triangles, bool wait) {
  with_triangles(call, triangles, [&](const auto&... input) {
    const Owner::Writing lock = self.writing(call);
    if (call.waits_if(wait)) {
      self.voxelizer.build(self.grid, input..., call.stream());
    } else {
      self.voxelizer.build_async(self.grid, input..., call.stream());
    }
  });
}

void build_grid_at(GridObject& self, const Call& call, const Locations& locations, bool wait) {
  const Batch batch(call, {locations.column()});
  const Owner::Writing lock = self.writing(call);
  const bool waits = call.waits_if(wait);
  if (locations.are_voxels) {
    const auto build = waits ? &Voxelizer::build_voxels : &Voxelizer::build_voxels_async;
    (self.voxelizer.*build)(self.grid, batch.voxels(), {}, call.stream());
  } else {
    const auto build = waits ? &Voxelizer::build_points : &Voxelizer::build_points_async;
    (self.voxelizer.*build)(self.grid, batch.points(), {}, call.stream());
  }
}

using AnyBrush = std::variant<const Shapes*, const Locations*, const Mesh*, const GridObject*>;

void edit_grid(GridObject& self, const Call& call, const AnyBrush& brush, bool adds) {
  const auto* const* const other = std::get_if<const GridObject*>(&brush);
  const auto locks = self.locked_with<Owner::Writing>(call, other != nullptr ? **other : self);
  const auto apply = [&](const Brush& one) {
    if (adds) {
      self.editor.add(self.grid, one, {}, call.stream());
    } else {
      self.editor.carve(self.grid, one, call.stream());
    }
  };
  if (other != nullptr) {
    apply(std::cref((*other)->grid));
  } else if (const auto* const* const shapes = std::get_if<const Shapes*>(&brush)) {
    (*shapes)->for_each(call, apply);
  } else if (const auto* const* const mesh = std::get_if<const Mesh*>(&brush)) {
    apply(PlacedMesh{(*mesh)->view(call), (*mesh)->transform});
  } else {
    const Locations& locations = *std::get<const Locations*>(brush);
    locations.visit(Batch(call, {locations.column()}), apply);
  }
}

GridPointer result_of(const Call& call, const GridSettings& settings, const Operation& operation) {
  GridPointer result = grid_with(call, settings);
  Editor().build(result->grid, operation, call.stream());
  return result;
}

template <class Combination>
GridPointer combined_grid(const GridObject& self, const Call& call, const GridObject& other) {
  const auto locks = self.locked_with<Owner::Reading>(call, other);
  GridSettings settings = detail::GridAccess::settings(self.grid);
  if (std::is_same_v<Combination, Union>) {
    for (const detail::ChannelName& entry : detail::kChannels) {
      settings.channels.*entry.is_kept |= other.grid.channels().*entry.is_kept;
    }
  }
  return result_of(call, settings, Combination{self.grid, other.grid});
}

template <class Morphology>
GridPointer reshaped_grid(const GridObject& self, const Call& call, Adjacency adjacency) {
  const Owner::Reading lock = self.reading(call);
  return result_of(call, detail::GridAccess::settings(self.grid), Morphology{self.grid, adjacency});
}

GridPointer coarsened_grid(const GridObject& self, const Call& call, bool averages) {
  const Owner::Reading lock = self.reading(call);
  GridSettings settings = detail::GridAccess::settings(self.grid);
  settings.space.voxel_size *= 2;
  settings.capacity /= 3;
  return result_of(call, settings, Coarsening{self.grid, averages});
}

}  // namespace

Channels channels_named(const std::vector<std::string>& names) {
  Channels channels;
  for (const std::string& name : names) {
    const auto* const entry = std::ranges::find(detail::kChannels, name, &detail::ChannelName::name);
    if (entry == detail::kChannels.end()) {
      throw std::invalid_argument("channels has the unknown name '" + name + "'");
    }
    channels.*entry->is_kept = true;
  }
  return channels;
}

void bind_grid(nb::module_& module) {
  nb::enum_<Mode> modes(module, "Mode");
  for (const Mode mode : {Mode::conservative, Mode::thin, Mode::solid, Mode::filled}) {
    modes.value(std::string(name_of(mode)).c_str(), mode);
  }
  nb::enum_<Adjacency>(module, "Adjacency")
      .value("faces", Adjacency::faces)
      .value("corners", Adjacency::corners);
  nb::enum_<Reduction>(module, "Reduction")
      .value("first", Reduction::first)
      .value("mean", Reduction::mean)
      .value("min", Reduction::min)
      .value("max", Reduction::max)
      .value("sum", Reduction::sum);

  GridClass grid(module, "Grid");
  define_static(grid, "make", make_grid);
  define(grid, "copy", copy_of_grid);
  define(grid, "mode", mode_of);
  define(grid, "allow_layers", allow_layers);
  define(grid, "reserve", reserve_grid);
  define(grid, "free_scratch", free_grid_scratch);
  define(grid, "build", build_grid);
  define(grid, "build_at", build_grid_at);
  define(grid, "edit", edit_grid);
  define(grid, "union", combined_grid<Union>);
  define(grid, "intersection", combined_grid<Intersection>);
  define(grid, "difference", combined_grid<Difference>);
  define(grid, "dilate", reshaped_grid<Dilation>);
  define(grid, "erode", reshaped_grid<Erosion>);
  define(grid, "coarsen", coarsened_grid);
  bind_grid_contents(grid);
  bind_grid_collisions(grid);
}

}  // namespace voxhood::python
