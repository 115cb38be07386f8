#include "voxhood/vulkan/shared_buffer.hpp"

#include <vector>

#include "interop/resident.hpp"
#include "interop/vulkan/buffer.hpp"

namespace voxhood::vulkan {
namespace {

std::size_t checked_size(std::size_t bytes) {
  if (bytes == 0) throw Error("a shared buffer cannot be empty");
  return bytes;
}

class ResidentBuffer final : public detail::Resident {
 public:
  ResidentBuffer(const std::shared_ptr<detail::VulkanContext>& shared_context, std::size_t bytes,
                 VkBufferUsageFlags usage)
      : Resident(shared_context),
        buffer_(*shared_context, checked_size(bytes), usage),
        copy_(shared_context->is_copying() ? bytes : 0) {}

  void prepare(std::vector<detail::Registration>& buffers) override {
    buffers.push_back(buffer_.registration());
  }

  void enter(Stream /*stream*/) override {
    if (context().is_copying()) buffer_.read(0, copy_);
  }

  /// An upload may still be reading the copy.
  void leave(Stream stream) override {
    if (context().is_copying()) synchronize(context().backend(), stream);
  }

  [[nodiscard]] VkBuffer handle() const { return buffer_.handle(); }

  [[nodiscard]] std::span<const std::byte> bytes() const {
    require_entered("a shared buffer's contents");
    if (context().is_copying()) return copy_;
    return buffer_.registration()->bytes();
  }

 private:
  detail::VulkanBuffer buffer_;
  std::vector<std::byte> copy_;
};

}  // namespace

SharedBuffer::SharedBuffer(const Interop& interop, std::size_t bytes, VkBufferUsageFlags usage)
    : Shared(std::make_shared<ResidentBuffer>(interop.context(), bytes, usage)) {}

VkBuffer SharedBuffer::buffer() const { return dynamic_cast<const ResidentBuffer&>(resident()).handle(); }

std::span<const std::byte> SharedBuffer::bytes() const {
  return dynamic_cast<const ResidentBuffer&>(resident()).bytes();
}

}  // namespace voxhood::vulkan
