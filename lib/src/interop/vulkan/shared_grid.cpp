#include "voxhood/vulkan/shared_grid.hpp"

#include "interop/resident_owners.hpp"
#include "interop/vulkan/buffer.hpp"

namespace voxhood::vulkan {
namespace {

VkDescriptorBufferInfo described(const detail::GridBuffer& buffer, const ByteRange& range) {
  return {dynamic_cast<const detail::VulkanBuffer&>(buffer.storage()).handle(), range.offset, range.bytes};
}

VkDescriptorBufferInfo table_of(const detail::Resident& resident) {
  const detail::GridBuffer& buffer = dynamic_cast<const detail::ResidentGrid&>(resident).buffer();
  return described(buffer, buffer.table_range());
}

VkDescriptorBufferInfo layer_of(const detail::Resident& resident, std::string_view name, bool is_written) {
  const auto& owner = dynamic_cast<const detail::ResidentGrid&>(resident);
  const detail::BlockSection& section = owner.section_named(name);
  if (is_written && section.channel == detail::Channel::voxels) {
    throw Error("the layer \"voxels\" follows from the table, and cannot be written; ask for its range()");
  }
  detail::GridBuffer& buffer = owner.buffer();
  return described(buffer, is_written ? buffer.writable_range_of(section) : buffer.range_of(section));
}

}  // namespace

SharedGrid::SharedGrid(const Interop& interop, const GridSettings& settings, Stream stream)
    : Shared(std::make_shared<detail::GridOwner>(interop.context(), settings, stream)) {}

SharedGrid::SharedGrid(const Interop& interop, std::uint32_t level_count, const GridSettings& settings,
                       Stream stream)
    : Shared(std::make_shared<detail::ChainOwner>(interop.context(), settings, level_count, stream)) {}

Grid& SharedGrid::grid() { return dynamic_cast<detail::FinestOwner&>(resident()).grid(); }

VkDescriptorBufferInfo SharedGrid::range() const { return table_of(resident()); }

VkDescriptorBufferInfo SharedGrid::range(std::string_view layer) const {
  return layer_of(resident(), layer, /*is_written=*/false);
}

VkDescriptorBufferInfo SharedGrid::writable_range(std::string_view layer) const {
  return layer_of(resident(), layer, /*is_written=*/true);
}

SharedChain::SharedChain(const Interop& interop, const GridSettings& settings, std::uint32_t level_count,
                         Stream stream)
    : SharedGrid(interop, level_count, settings, stream) {}

LevelChain& SharedChain::chain() { return dynamic_cast<detail::ChainOwner&>(resident()).chain(); }

SharedField::SharedField(const Interop& interop, const FieldSettings& settings, Stream stream)
    : Shared(std::make_shared<detail::FieldOwner>(interop.context(), settings, stream)) {}

DistanceField& SharedField::field() { return dynamic_cast<detail::FieldOwner&>(resident()).field(); }

VkDescriptorBufferInfo SharedField::range() const { return table_of(resident()); }

VkDescriptorBufferInfo SharedField::range(std::string_view channel) const {
  return layer_of(resident(), channel, /*is_written=*/false);
}

}  // namespace voxhood::vulkan
