#include "voxhood/gl/shared_grid.hpp"

#include <algorithm>

#include "grid/grid_access.hpp"
#include "interop/gl/grid_buffer.hpp"

namespace voxhood::gl {
namespace {

using detail::GridAccess;

Grid grid_for(const detail::GlContext& context, GridSettings settings, Stream stream) {
  const detail::Context call(context.place(), stream);
  if (settings.backend == Backend::automatic) settings.backend = context.backend();
  return Grid(settings, stream);
}

/// With interop, the grid borrows the buffer's memory. When it grows, changes its layers or is assigned to,
/// it gets memory of its own, and later moves into a buffer of the right size.
class ResidentGrid final : public detail::GlResident {
 public:
  ResidentGrid(std::shared_ptr<detail::GlContext> shared_context, const GridSettings& settings, Stream stream)
      : GlResident(std::move(shared_context)), grid_(grid_for(context(), settings, stream)) {
    const detail::Context call(context().place(), stream);
    leave(stream);
  }

  void prepare(std::vector<detail::GlContext::Registration>& buffers) override {
    buffers.push_back(buffer_->registration());
  }

  void enter(Stream stream) override {
    lent_table_ = nullptr;
    if (!is_in_buffer_) return;
    if (context().is_copying()) {
      buffer_->read_back(grid_, stream);
    } else {
      buffer_->lend_to(grid_);
      lent_table_ = GridAccess::table(grid_).data();
    }
  }

  /// After a swap or a change of layers, the grid borrows from a buffer that is about to be overwritten or
  /// freed.
  void settle(Stream stream) override {
    if (GridAccess::table(grid_).is_borrowed() && !is_in_buffer()) {
      grid_ = grid_.copy_to(grid_.memory(), stream);
    }
  }

  void leave(Stream stream) override {
    if (is_in_buffer()) return;
    is_in_buffer_ = false;
    if (GridAccess::table(grid_).data() == nullptr) {
      throw Error("a shared grid has been moved from; use Grid::copy_to");
    }
    if (grid_.backend() != context().backend()) {
      throw Error("the grid's back end is " + std::string(name_of(grid_.backend())) +
                  ", but the interop's is " + std::string(name_of(context().backend())));
    }
    if (!context().is_copying() && grid_.device() != context().place().device) {
      throw Error("the grid is on " + detail::name_of_device(grid_.device()) + ", but the GL context is on " +
                  detail::name_of_device(context().place().device));
    }
    if (!buffer_ || !buffer_->suits(grid_)) buffer_ = std::make_unique<detail::GridBuffer>(context(), grid_);
    buffer_->fill_from(grid_, stream);
    is_in_buffer_ = true;
  }

  Grid& grid() {
    require_entered("a shared grid");
    return grid_;
  }

  [[nodiscard]] BufferRange range(Part part) const { return buffer().range(part); }

  [[nodiscard]] BufferRange layer_range(std::string_view name) const {
    if (!buffer().suits(grid_)) throw Error("the grid has changed; ask for its layers after with_mapped");
    return buffer().layer_range(grid_, name);
  }

 private:
  [[nodiscard]] detail::GridBuffer& buffer() const {
    if (!is_in_buffer_) {
      throw Error("shaders cannot see the grid, since its last with_mapped could not share it");
    }
    return *buffer_;
  }

  /// Whether all of the grid still lies where `enter` put it.
  [[nodiscard]] bool is_in_buffer() const {
    const auto is_borrowed = [](const detail::Layer& layer) {
      return layer.elements.is_borrowed() || layer.elements.bytes() == 0;
    };
    return lent_table_ != nullptr && GridAccess::table(grid_).data() == lent_table_ &&
           buffer_->suits(grid_) && std::ranges::all_of(GridAccess::layers(grid_), is_borrowed);
  }

  Grid grid_;
  std::unique_ptr<detail::GridBuffer> buffer_;
  bool is_in_buffer_ = false;
  const void* lent_table_ = nullptr;
};

void bind_range(const detail::GlFunctions& gl, std::uint32_t binding, const BufferRange& range) {
  if (const std::size_t limit = gl.integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS); binding >= limit) {
    throw Error("there is no storage binding " + std::to_string(binding) + "; the driver has " +
                std::to_string(limit));
  }
  gl.bind_storage(binding, range.buffer, range.offset, range.bytes);
}

}  // namespace

SharedGrid::SharedGrid(const Interop& interop, const GridSettings& settings, Stream stream)
    : Shared(std::make_shared<ResidentGrid>(interop.context(), settings, stream)) {}

Grid& SharedGrid::grid() { return dynamic_cast<ResidentGrid&>(resident()).grid(); }

BufferRange SharedGrid::range(Part part) const {
  return dynamic_cast<const ResidentGrid&>(resident()).range(part);
}

BufferRange SharedGrid::layer_range(std::string_view name) const {
  return dynamic_cast<const ResidentGrid&>(resident()).layer_range(name);
}

void SharedGrid::bind(std::uint32_t binding, Part part) const {
  bind_range(resident().context().gl(), binding, range(part));
}

void SharedGrid::bind_layer(std::uint32_t binding, std::string_view name) const {
  bind_range(resident().context().gl(), binding, layer_range(name));
}

}  // namespace voxhood::gl
