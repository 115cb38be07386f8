#include "voxhood/gl/shared_grid.hpp"

#include "interop/gl/resident_grid.hpp"

namespace voxhood::gl {
namespace {

class GridOwner final : public detail::ResidentGrid {
 public:
  GridOwner(std::shared_ptr<detail::GlContext> shared_context, const GridSettings& settings, Stream stream)
      : ResidentGrid(std::move(shared_context)), grid_(make<Grid>(settings, stream)) {
    move_in(stream);
  }

  Grid& grid() {
    require_entered("a shared grid");
    return grid_;
  }

  [[nodiscard]] BufferRange layer_range(std::string_view name) const {
    if (!buffer().suits(grid_, band())) {
      throw Error("the grid has changed; ask for its layers after with_mapped");
    }
    return buffer().layer_range(grid_, name);
  }

 private:
  [[nodiscard]] Grid& bricks() override { return grid_; }
  [[nodiscard]] double band() const override { return 0; }

  Grid grid_;
};

}  // namespace

SharedGrid::SharedGrid(const Interop& interop, const GridSettings& settings, Stream stream)
    : Shared(std::make_shared<GridOwner>(interop.context(), settings, stream)) {}

Grid& SharedGrid::grid() { return dynamic_cast<GridOwner&>(resident()).grid(); }

BufferRange SharedGrid::range(Part part) const {
  return dynamic_cast<GridOwner&>(resident()).buffer().range(part);
}

BufferRange SharedGrid::layer_range(std::string_view name) const {
  return dynamic_cast<GridOwner&>(resident()).layer_range(name);
}

void SharedGrid::bind(std::uint32_t binding, Part part) const {
  dynamic_cast<GridOwner&>(resident()).bind(binding, range(part));
}

void SharedGrid::bind_layer(std::uint32_t binding, std::string_view name) const {
  dynamic_cast<GridOwner&>(resident()).bind(binding, layer_range(name));
}

}  // namespace voxhood::gl
