#include "interop/resident_grid.hpp"

#include <string>

#include "grid/grid_access.hpp"

namespace voxhood::detail {

void ResidentGrid::move_in(Stream stream) {
  const Context call(context().place(), stream);
  leave(stream);
}

void ResidentGrid::prepare(std::vector<Registration>& buffers) {
  buffers.push_back(buffer_->storage().registration());
}

void ResidentGrid::enter(Stream stream) {
  lent_block_ = nullptr;
  if (!is_in_buffer_) return;
  if (context().is_copying()) {
    buffer_->read_back(levels().front(), stream);
  } else {
    lent_block_ = buffer_->storage().registration()->bytes().data();
    buffer_->layout().lend_to(levels(), lent_block_);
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
  const bool is_field = contents().band > 0;
  const std::string noun = noun_for(is_field);
  if (GridAccess::table(grid).data() == nullptr) {
    throw Error("a shared " + noun + " has been moved from; use " + (is_field ? "DistanceField" : "Grid") +
                "::copy_to");
  }
  if (grid.backend() != context().backend()) {
    throw Error("the " + noun + "'s back end is " + std::string(name_of(grid.backend())) +
                ", but the interop's is " + std::string(name_of(context().backend())));
  }
  if (!context().is_copying() && grid.device() != context().place().device) {
    throw Error("the " + noun + " is on " + name_of_device(grid.device()) + ", but the renderer is on " +
                name_of_device(context().place().device));
  }
}

void ResidentGrid::leave(Stream stream) {
  if (lies_where_lent()) return;
  is_in_buffer_ = false;
  if (levels().empty()) throw Error("a shared chain has been moved from; use Grid::copy_to on its levels");
  for (const Grid& grid : levels()) check_shareable(grid);
  if (!buffer_ || !buffer_->layout().suits(contents())) {
    buffer_ = std::make_unique<GridBuffer>(context(), contents());
  }
  buffer_->fill_from(levels(), stream);
  is_in_buffer_ = true;
}

GridBuffer& ResidentGrid::buffer() const {
  if (!is_in_buffer_) {
    throw Error("shaders cannot see the " + noun_for(contents().band > 0) +
                ", since its last with_mapped could not share it");
  }
  return *buffer_;
}

const BlockSection& ResidentGrid::section_named(std::string_view name) const {
  if (!buffer().layout().suits(contents())) {
    throw Error("the " + noun_for(contents().band > 0) +
                " has changed; ask for its layers after with_mapped");
  }
  return buffer().layout().section_named(name);
}

bool ResidentGrid::lies_where_lent() const {
  return lent_block_ != nullptr && buffer_->layout().is_lent_to(contents(), lent_block_);
}

}  // namespace voxhood::detail
