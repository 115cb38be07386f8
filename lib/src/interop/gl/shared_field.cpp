#include "voxhood/gl/shared_field.hpp"

#include "field/field_access.hpp"
#include "interop/gl/resident_grid.hpp"

namespace voxhood::gl {
namespace {

class FieldOwner final : public detail::ResidentGrid {
 public:
  FieldOwner(std::shared_ptr<detail::GlContext> shared_context, const FieldSettings& settings, Stream stream)
      : ResidentGrid(std::move(shared_context)), field_(make<DistanceField>(settings, stream)) {
    move_in(stream);
  }

  DistanceField& field() {
    require_entered("a shared field");
    return field_;
  }

 protected:
  [[nodiscard]] std::span<Grid> levels() override { return {&detail::FieldAccess::bricks(field_), 1}; }
  [[nodiscard]] double band() const override { return field_.band(); }

 private:
  DistanceField field_;
};

}  // namespace

SharedField::SharedField(const Interop& interop, const FieldSettings& settings, Stream stream)
    : Shared(std::make_shared<FieldOwner>(interop.context(), settings, stream)) {}

DistanceField& SharedField::field() { return dynamic_cast<FieldOwner&>(resident()).field(); }

BufferRange SharedField::range(Part part) const {
  return dynamic_cast<FieldOwner&>(resident()).buffer().range(part);
}

void SharedField::bind(std::uint32_t binding, Part part) const {
  dynamic_cast<FieldOwner&>(resident()).bind(binding, range(part));
}

}  // namespace voxhood::gl
