// Keeps a grid in a renderer's buffer: a SharedGrid's own, the levels of a chain, or the bricks of a
// SharedField.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "interop/grid_buffer.hpp"
#include "interop/resident.hpp"

namespace voxhood::detail {

/// With interop, the grid borrows the buffer's memory. When it grows, changes its layers or is assigned to,
/// it gets memory of its own, and later moves into a buffer of the right size.
class ResidentGrid : public Resident {
 public:
  using Resident::Resident;

  void prepare(std::vector<Registration>& buffers) final;
  void enter(Stream stream) final;
  void settle(Stream stream) final;
  void leave(Stream stream) final;

  /// Throws if the last `leave` failed.
  [[nodiscard]] GridBuffer& buffer() const;

  /// A layer of level 0. Throws if the buffer is out of date, or has no such layer.
  [[nodiscard]] const BlockSection& section_named(std::string_view name) const;

 protected:
  /// Makes a grid or a field on the interop's device, and by default on its back end.
  template <class Owner, class Settings>
  [[nodiscard]] Owner make(Settings settings, Stream stream) const {
    const Context call(context().place(), stream);
    if (settings.backend == Backend::automatic) settings.backend = context().backend();
    return Owner(settings, stream);
  }

  /// For a constructor to call, once its grid exists.
  void move_in(Stream stream);

  /// One grid, or a chain's. Empty if the chain has been moved from.
  [[nodiscard]] virtual std::span<Grid> levels() = 0;
  [[nodiscard]] virtual ShaderContents contents() const = 0;

 private:
  /// Whether all of each grid still lies where `enter` put it.
  [[nodiscard]] bool lies_where_lent() const;

  void check_shareable(const Grid& grid) const;

  std::unique_ptr<GridBuffer> buffer_;
  bool is_in_buffer_ = false;
  std::byte* lent_block_ = nullptr;
};

}  // namespace voxhood::detail
