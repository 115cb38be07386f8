// The state of a SharedGrid, a SharedChain and a SharedField, for any graphics API.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "field/field_access.hpp"
#include "interop/resident_grid.hpp"
#include "voxhood/level_chain.hpp"

namespace voxhood::detail {

/// What a SharedGrid needs of its owner, which holds a lone grid or a chain.
class FinestOwner : public ResidentGrid {
 public:
  using ResidentGrid::ResidentGrid;

  [[nodiscard]] virtual Grid& grid() = 0;
};

class GridOwner final : public FinestOwner {
 public:
  GridOwner(std::shared_ptr<GraphicsContext> shared_context, const GridSettings& settings, Stream stream)
      : FinestOwner(std::move(shared_context)), grid_(make<Grid>(settings, stream)) {
    move_in(stream);
  }

  Grid& grid() override {
    require_entered("a shared grid");
    return grid_;
  }

 protected:
  [[nodiscard]] std::span<Grid> levels() override { return {&grid_, 1}; }
  [[nodiscard]] ShaderContents contents() const override { return grid_; }

 private:
  Grid grid_;
};

class ChainOwner final : public FinestOwner {
 public:
  ChainOwner(std::shared_ptr<GraphicsContext> shared_context, const GridSettings& settings,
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
  [[nodiscard]] ShaderContents contents() const override { return chain_; }

 private:
  LevelChain chain_;
};

class FieldOwner final : public ResidentGrid {
 public:
  FieldOwner(std::shared_ptr<GraphicsContext> shared_context, const FieldSettings& settings, Stream stream)
      : ResidentGrid(std::move(shared_context)), field_(make<DistanceField>(settings, stream)) {
    move_in(stream);
  }

  DistanceField& field() {
    require_entered("a shared field");
    return field_;
  }

 protected:
  [[nodiscard]] std::span<Grid> levels() override { return {&FieldAccess::bricks(field_), 1}; }
  [[nodiscard]] ShaderContents contents() const override { return field_; }

 private:
  DistanceField field_;
};

}  // namespace voxhood::detail
