#include "voxhood/gl/shared_field.hpp"

#include "interop/gl/context.hpp"
#include "interop/gl/ranges.hpp"
#include "interop/resident_owners.hpp"

namespace voxhood::gl {

SharedField::SharedField(const Interop& interop, const FieldSettings& settings, Stream stream)
    : Shared(std::make_shared<detail::FieldOwner>(interop.context(), settings, stream)) {}

DistanceField& SharedField::field() { return dynamic_cast<detail::FieldOwner&>(resident()).field(); }

BufferRange SharedField::range(Part part) const {
  return detail::gl_range(dynamic_cast<detail::FieldOwner&>(resident()).buffer(), part);
}

void SharedField::bind(std::uint32_t binding, Part part) const {
  detail::bind_range(resident(), binding, range(part));
}

}  // namespace voxhood::gl
