#include "voxhood/gl/shared_grid.hpp"

#include "gl/grid_buffer.hpp"
#include "grid/grid_access.hpp"

namespace voxhood::gl {
namespace {

using detail::GridAccess;

GridSettings on_backend(GridSettings settings, Backend backend) {
  if (settings.backend == Backend::automatic) settings.backend = backend;
  return settings;
}

/// With interop the grid borrows the buffer's memory. Growing, or being assigned to, gives it memory of its
/// own again, from which it then moves into a buffer that suits it.
class ResidentGrid final : public detail::GlResident {
 public:
  ResidentGrid(std::shared_ptr<detail::GlContext> shared_context, const GridSettings& settings, Stream stream)
      : GlResident(std::move(shared_context)), grid_(on_backend(settings, context().backend()), stream) {
    leave(stream);
  }

  void prepare(std::vector<detail::GlContext::Registration>& buffers) override {
    buffers.push_back(buffer_->registration());
  }

  void enter() override {
    if (!context().is_copying() && is_in_buffer_) buffer_->house(grid_);
    housed_table_ = is_in_buffer_ && !context().is_copying() ? GridAccess::table(grid_).data() : nullptr;
  }

  /// After a swap the grid lies in another one's buffer, which is about to be overwritten.
  void settle(Stream stream) override {
    const detail::Allocation& table = GridAccess::table(grid_);
    if (table.is_borrowed() && table.data() != housed_table_) grid_ = grid_.copy_to(grid_.memory(), stream);
  }

  void leave(Stream stream) override {
    const void* const table = GridAccess::table(grid_).data();
    if (table != nullptr && table == housed_table_) return;
    is_in_buffer_ = false;
    if (table == nullptr) throw Error("a shared grid has been moved from; use Grid::copy_to");
    if (grid_.backend() != context().backend()) {
      throw Error("the grid's back end is " + std::string(name_of(grid_.backend())) +
                  ", but the interop's is " + std::string(name_of(context().backend())));
    }
    if (!buffer_ || !buffer_->suits(grid_)) buffer_ = std::make_unique<detail::GridBuffer>(context(), grid_);
    buffer_->fill_from(grid_, stream);
    is_in_buffer_ = true;
  }

  Grid& grid() {
    require_entered("a shared grid");
    return grid_;
  }

  [[nodiscard]] BufferRange range(Part part) const {
    if (!is_in_buffer_) {
      throw Error("shaders cannot see the grid, since its last with_mapped could not share it");
    }
    return buffer_->range(part);
  }

 private:
  Grid grid_;
  std::unique_ptr<detail::GridBuffer> buffer_;
  bool is_in_buffer_ = false;
  const void* housed_table_ = nullptr;
};

}  // namespace

SharedGrid::SharedGrid(const Interop& interop, const GridSettings& settings, Stream stream)
    : Shared(std::make_shared<ResidentGrid>(interop.context_, settings, stream)) {}

Grid& SharedGrid::grid() { return dynamic_cast<ResidentGrid&>(resident()).grid(); }

BufferRange SharedGrid::range(Part part) const {
  return dynamic_cast<const ResidentGrid&>(resident()).range(part);
}

void SharedGrid::bind(std::uint32_t binding, Part part) const {
  const detail::GlFunctions& gl = resident().context().gl();
  if (const std::size_t limit = gl.integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS); binding >= limit) {
    throw Error("there is no storage binding " + std::to_string(binding) + "; the driver has " +
                std::to_string(limit));
  }
  const BufferRange where = range(part);
  gl.bind_storage(binding, where.buffer, where.offset, where.bytes);
}

}  // namespace voxhood::gl
