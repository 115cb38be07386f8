#include "voxhood/shader_layout.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <string>

#include "field/field_access.hpp"
#include "interop/block_layout.hpp"
#include "voxhood/level_chain.hpp"

namespace voxhood {
namespace {

using detail::BlockLayout;
using detail::GridAccess;

constexpr std::string_view kBlockName = "the shader block";
constexpr std::size_t kCopyAlignment = 16;

void check_contents(const ShaderContents& contents) {
  if (contents.levels.empty()) detail::refuse_moved_from("the chain");
  for (const Grid& grid : contents.levels) {
    if (GridAccess::table(grid).data() == nullptr) {
      detail::refuse_moved_from(contents.band > 0 ? "the field" : "the grid");
    }
    if (grid.device() != contents.levels.front().device()) {
      throw Error("a level of the chain is on " + detail::name_of_device(grid.device()) +
                  ", but level 0 is on " + detail::name_of_device(contents.levels.front().device()));
    }
  }
}

void check_block(const BlockLayout& layout, const ShaderContents& contents, std::span<const std::byte> block,
                 std::size_t alignment) {
  check_contents(contents);
  if (!layout.suits(contents)) {
    throw Error("the layout was made for another space, capacity or set of layers; make a new ShaderLayout");
  }
  if (block.size() < layout.bytes()) {
    throw Error("the shader block has " + std::to_string(block.size()) + " bytes, but the layout needs " +
                std::to_string(layout.bytes()));
  }
  if (block.data() == nullptr) throw Error("the shader block is null");
  if (reinterpret_cast<std::uintptr_t>(block.data()) % alignment != 0) {
    throw Error("the shader block's address must be a multiple of " + std::to_string(alignment));
  }
}

bool borrows_from(const Grid& grid, std::span<const std::byte> block) {
  const std::less<> is_before;
  for (std::size_t number = 0; number < GridAccess::part_count(grid); ++number) {
    const detail::Allocation& part = GridAccess::part(grid, number);
    const std::byte* const first = part.data<std::byte>();
    if (is_before(first, block.data() + block.size()) && is_before(block.data(), first + part.bytes())) {
      return true;
    }
  }
  return false;
}

/// False if the contents lie in the block already.
bool needs_copy(const BlockLayout& layout, const ShaderContents& contents, std::span<const std::byte> block) {
  check_block(layout, contents, block, kCopyAlignment);
  if (layout.is_lent_to(contents, block.data())) return false;
  for (const Grid& grid : contents.levels) {
    if (borrows_from(grid, block.first(layout.bytes()))) {
      throw Error(
          "a part of the source lies in the shader block, so a copy would overwrite it; use move_into");
    }
  }
  return true;
}

void move_levels(const BlockLayout& layout, const ShaderContents& contents, std::span<Grid> levels,
                 std::span<std::byte> block, Stream stream) {
  check_block(layout, contents, block, MemoryResource::kAlignment);
  const detail::Context context = detail::context_of(levels.front(), stream);
  if (!context.is_local(block.data(), kBlockName)) {
    throw Error("the shader block is in host memory, where a GPU cannot build; use copy or copy_async");
  }
  context.wait_to("move into a shader block");
  if (layout.is_lent_to(contents, block.data())) return;
  for (Grid& grid : levels) {
    // After a change of layers, the grid's old parts lie where the new ones go.
    if (borrows_from(grid, block)) grid = grid.copy_to(grid.memory(), stream);
  }
  layout.enqueue_copy(levels, block.data(), stream);
  context.synchronize();
  layout.lend_to(levels, block.data());
}

}  // namespace

ShaderContents::ShaderContents(const Grid& grid) : SharedLevels{.levels = {&grid, 1}} {}
ShaderContents::ShaderContents(const DistanceField& field)
    : SharedLevels{.levels = {&field.bricks(), 1}, .band = field.band()} {}
ShaderContents::ShaderContents(const LevelChain& chain)
    : SharedLevels{.levels = chain.levels(), .is_chain = true} {}

ShaderLayout::ShaderLayout(const ShaderContents& contents, std::size_t alignment) {
  constexpr std::size_t kMaxAlignment = 1 << 16;
  if (!std::has_single_bit(alignment) || alignment > kMaxAlignment) {
    throw Error("the alignment is " + std::to_string(alignment) + "; it must be a power of two, up to " +
                std::to_string(kMaxAlignment));
  }
  check_contents(contents);
  layout_ = std::make_shared<BlockLayout>(contents, alignment);
  if (const std::size_t table_bytes = range().bytes; table_bytes / sizeof(std::uint32_t) > UINT32_MAX) {
    throw Error("at this capacity the table's range takes " + std::to_string(table_bytes) +
                " bytes, but shaders can address only 16 GiB");
  }
}

const BlockLayout& ShaderLayout::layout() const { return detail::state_of(layout_, "the layout"); }

std::size_t ShaderLayout::bytes() const { return layout().bytes(); }

ByteRange ShaderLayout::range() const { return layout().range_of(layout().sections().front()); }

ByteRange ShaderLayout::range(std::string_view layer) const {
  return layout().range_of(layout().section_named(layer));
}

bool ShaderLayout::suits(const ShaderContents& contents) const { return layout().suits(contents); }

void ShaderLayout::copy(const ShaderContents& contents, std::span<std::byte> block, Stream stream) const {
  const bool is_needed = needs_copy(layout(), contents, block);
  const detail::Context context = detail::context_of(contents.levels.front(), stream);
  context.check_copyable(block.data(), kBlockName);
  context.wait_to("make a blocking copy");
  if (!is_needed) return;
  if (context.place().runtime->locate(block.data()).access == detail::Access::local) {
    layout().enqueue_copy(contents.levels, block.data(), stream);
    context.synchronize();
    return;
  }
  std::vector<std::byte> scratch;
  layout().write_from_host(contents.levels, stream, scratch,
                           [&](std::size_t start, std::span<const std::byte> part) {
                             context.copy_and_wait(block.data() + start, part.data(), part.size());
                           });
}

void ShaderLayout::copy_async(const ShaderContents& contents, std::span<std::byte> block,
                              Stream stream) const {
  if (!needs_copy(layout(), contents, block)) return;
  detail::context_of(contents.levels.front(), stream).require_reachable(block.data(), kBlockName);
  layout().enqueue_copy(contents.levels, block.data(), stream);
}

void ShaderLayout::move_into(Grid& grid, std::span<std::byte> block, Stream stream) const {
  move_levels(layout(), grid, {&grid, 1}, block, stream);
}

void ShaderLayout::move_into(DistanceField& field, std::span<std::byte> block, Stream stream) const {
  move_levels(layout(), field, {&detail::FieldAccess::bricks(field), 1}, block, stream);
}

void ShaderLayout::move_into(LevelChain& chain, std::span<std::byte> block, Stream stream) const {
  move_levels(layout(), chain, chain.levels(), block, stream);
}

bool ShaderLayout::lies_in(const ShaderContents& contents, std::span<const std::byte> block) const {
  return block.size() >= bytes() && layout().is_lent_to(contents, block.data());
}

}  // namespace voxhood
