#include "interop/gl/resident_grid.hpp"

#include <algorithm>
#include <string>

#include "grid/grid_access.hpp"

namespace voxhood::detail {

void ResidentGrid::move_in(Stream stream) {
  const Context call(context().place(), stream);
  leave(stream);
}

void ResidentGrid::prepare(std::vector<GlContext::Registration>& buffers) {
  buffers.push_back(buffer_->registration());
}

void ResidentGrid::enter(Stream stream) {
  lent_tables_.clear();
  if (!is_in_buffer_) return;
  if (context().is_copying()) {
    buffer_->read_back(levels().front(), stream);
  } else {
    buffer_->lend_to(levels());
    for (const Grid& grid : levels()) lent_tables_.push_back(GridAccess::table(grid).data());
  }
}

/// After a swap or a change of layers, the grid borrows from a buffer that is about to be overwritten or
/// freed.
void ResidentGrid::settle(Stream stream) {
  if (lies_where_lent()) return;
  for (Grid& grid : levels()) {
    if (GridAccess::table(grid).is_borrowed()) grid = grid.copy_to(grid.memory(), stream);
  }
}

void ResidentGrid::check_shareable(const Grid& grid) const {
  const std::string noun = noun_for(band());
  if (GridAccess::table(grid).data() == nullptr) {
    throw Error("a shared " + noun + " has been moved from; use " + (band() > 0 ? "DistanceField" : "Grid") +
                "::copy_to");
  }
  if (grid.backend() != context().backend()) {
    throw Error("the " + noun + "'s back end is " + std::string(name_of(grid.backend())) +
                ", but the interop's is " + std::string(name_of(context().backend())));
  }
  if (!context().is_copying() && grid.device() != context().place().device) {
    throw Error("the " + noun + " is on " + name_of_device(grid.device()) + ", but the GL context is on " +
                name_of_device(context().place().device));
  }
}

void ResidentGrid::leave(Stream stream) {
  if (lies_where_lent()) return;
  is_in_buffer_ = false;
  if (levels().empty()) throw Error("a shared chain has been moved from; use Grid::copy_to on its levels");
  for (const Grid& grid : levels()) check_shareable(grid);
  if (!buffer_ || !buffer_->suits(levels(), band())) {
    buffer_ = std::make_unique<GridBuffer>(context(), levels(), band(), is_chain());
  }
  buffer_->fill_from(levels(), stream);
  is_in_buffer_ = true;
}

GridBuffer& ResidentGrid::buffer() const {
  if (!is_in_buffer_) {
    throw Error("shaders cannot see the " + noun_for(band()) +
                ", since its last with_mapped could not share it");
  }
  return *buffer_;
}

void ResidentGrid::bind(std::uint32_t binding, const gl::BufferRange& range) const {
  const GlFunctions& gl = context().gl();
  if (const std::size_t limit = gl.integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS); binding >= limit) {
    throw Error("there is no storage binding " + std::to_string(binding) + "; the driver has " +
                std::to_string(limit));
  }
  gl.bind_storage(binding, range.buffer, range.offset, range.bytes);
}

bool ResidentGrid::lies_where_lent() {
  const auto is_borrowed = [](const Layer& layer) {
    return layer.elements.is_borrowed() || layer.elements.bytes() == 0;
  };
  const auto is_in_place = [&](const Grid& grid, const void* lent_table) {
    return GridAccess::table(grid).data() == lent_table &&
           std::ranges::all_of(GridAccess::layers(grid), is_borrowed);
  };
  return !lent_tables_.empty() && std::ranges::equal(levels(), lent_tables_, is_in_place) &&
         buffer_->suits(levels(), band());
}

}  // namespace voxhood::detail
