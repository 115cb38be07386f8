#include "voxhood/vulkan/interop.hpp"

#include <utility>

#include "interop/resident.hpp"
#include "interop/vulkan/context.hpp"
#include "voxhood/detail/moved_from.hpp"

namespace voxhood::vulkan {

Shared::Shared(std::shared_ptr<detail::Resident> resident) : resident_(std::move(resident)) {}
Shared::Shared(Shared&& other) noexcept = default;
Shared& Shared::operator=(Shared&& other) noexcept = default;
Shared::~Shared() = default;

detail::Resident& Shared::resident() const {
  return detail::state_of(resident_, "the shared grid, field or buffer");
}

Interop::Interop(const Renderer& renderer, const InteropSettings& settings)
    : context_(std::make_shared<detail::VulkanContext>(renderer, settings)) {}

const std::shared_ptr<detail::VulkanContext>& Interop::context() const {
  if (!context_) detail::refuse_moved_from("the interop");
  return context_;
}

Backend Interop::backend() const { return context()->backend(); }

std::string_view Interop::why_copying() const { return context()->why_copying(); }

void Interop::with_mapped(const std::vector<std::reference_wrapper<Shared>>& objects,
                          const std::function<void()>& work, Stream stream) const {
  std::vector<std::shared_ptr<detail::Resident>> residents;
  for (const Shared& object : objects) {
    static_cast<void>(object.resident());
    residents.push_back(object.resident_);
  }
  detail::with_mapped(*context(), residents, work, stream);
}

}  // namespace voxhood::vulkan
