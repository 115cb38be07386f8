#include "voxhood/gl/shared_grid.hpp"

#include "interop/gl/resident_grid.hpp"
#include "voxhood/gl/shared_chain.hpp"

namespace voxhood::gl {
namespace {

/// What a SharedGrid needs of its owner, which holds a lone grid or a chain.
class FinestOwner : public detail::ResidentGrid {
 public:
  using ResidentGrid::ResidentGrid;

  [[nodiscard]] virtual Grid& grid() = 0;

  [[nodiscard]] BufferRange layer_range(std::string_view name) {
    if (levels().empty() || !buffer().suits(levels(), band())) {
      throw Error("the grid has changed; ask for its layers after with_mapped");
    }
    return buffer().layer_range(levels().front(), name);
  }

 protected:
  [[nodiscard]] double band() const final { return 0; }
};

class GridOwner final : public FinestOwner {
 public:
  GridOwner(std::shared_ptr<detail::GlContext> shared_context, const GridSettings& settings, Stream stream)
      : FinestOwner(std::move(shared_context)), grid_(make<Grid>(settings, stream)) {
    move_in(stream);
  }

  Grid& grid() override {
    require_entered("a shared grid");
    return grid_;
  }

 protected:
  [[nodiscard]] std::span<Grid> levels() override { return {&grid_, 1}; }

 private:
  Grid grid_;
};

class ChainOwner final : public FinestOwner {
 public:
  ChainOwner(std::shared_ptr<detail::GlContext> shared_context, const GridSettings& settings,
             std::uint32_t level_count, Stream stream)
      : FinestOwner(std::move(shared_context)), chain_(make<Grid>(settings, stream), level_count, stream) {
    move_in(stream);
  }

  LevelChain& chain() {
    require_entered("a shared chain");
    return chain_;
  }

  Grid& grid() override { return chain().finest(); }

 protected:
  [[nodiscard]] std::span<Grid> levels() override { return chain_.levels(); }

 private:
  [[nodiscard]] bool is_chain() const override { return true; }

  LevelChain chain_;
};

}  // namespace

SharedGrid::SharedGrid(const Interop& interop, const GridSettings& settings, Stream stream)
    : Shared(std::make_shared<GridOwner>(interop.context(), settings, stream)) {}

SharedGrid::SharedGrid(const Interop& interop, std::uint32_t level_count, const GridSettings& settings,
                       Stream stream)
    : Shared(std::make_shared<ChainOwner>(interop.context(), settings, level_count, stream)) {}

Grid& SharedGrid::grid() { return dynamic_cast<FinestOwner&>(resident()).grid(); }

BufferRange SharedGrid::range(Part part) const {
  return dynamic_cast<FinestOwner&>(resident()).buffer().range(part);
}

BufferRange SharedGrid::layer_range(std::string_view name) const {
  return dynamic_cast<FinestOwner&>(resident()).layer_range(name);
}

void SharedGrid::bind(std::uint32_t binding, Part part) const {
  dynamic_cast<FinestOwner&>(resident()).bind(binding, range(part));
}

void SharedGrid::bind_layer(std::uint32_t binding, std::string_view name) const {
  dynamic_cast<FinestOwner&>(resident()).bind(binding, layer_range(name));
}

SharedChain::SharedChain(const Interop& interop, const GridSettings& settings, std::uint32_t level_count,
                         Stream stream)
    : SharedGrid(interop, level_count, settings, stream) {}

LevelChain& SharedChain::chain() { return dynamic_cast<ChainOwner&>(resident()).chain(); }

}  // namespace voxhood::gl
