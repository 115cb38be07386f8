#include "field/field_scratch.hpp"

#include <algorithm>

#include "field/field_status.hpp"

namespace voxhood::detail {
namespace {

constexpr const char* kGrowScratch = "grow a field builder's scratch memory (make the call once before)";

Grid solid_with(const Context& context, std::uint32_t capacity) {
  // Half of the slots stay empty, which makes packing and lookups quicker.
  return Grid({.load_factor = 0.5, .capacity = capacity, .memory = &context.memory()}, context.stream());
}

}  // namespace

FieldScratch& FieldScratch::in(const Context& context, std::unique_ptr<FieldScratch>& scratch) {
  if (!scratch || scratch->tables.place != context.place()) {
    context.wait_to(kGrowScratch);
    scratch = std::make_unique<FieldScratch>(context);
  }
  return *scratch;
}

FieldScratch::FieldScratch(const Context& context)
    : solid_workspace(context), tables(context), solid_(solid_with(context, 0)) {}

std::size_t FieldScratch::bytes() const {
  return solid_workspace.bytes() + tables.packing.bytes() + tables.changes.size() * sizeof(Change) +
         GridAccess::reserved_bytes(solid_) + (draft_ ? GridAccess::reserved_bytes(draft_->bricks()) : 0) +
         block_.size();
}

BuildArrays FieldScratch::reserve_solid(const Context& context, const DistanceField& field, InputSize input) {
  const bool encloses = field.settings().encloses;
  const std::uint32_t capacity = encloses ? SolidShare::part_of(field.capacity()) : 0;
  if (capacity > solid_capacity_) {
    context.wait_to(kGrowScratch);
    solid_ = solid_with(context, capacity);
    solid_capacity_ = capacity;
  }
  GridAccess::reuse(solid_, field.space(), encloses ? Mode::solid : Mode::conservative, capacity);
  input.needs_origins = true;
  return solid_workspace.reserve(context, solid_, input);
}

DistanceField& FieldScratch::draft_for(const Context& context, const DistanceField& result) {
  const std::uint32_t capacity = std::min(DraftShare::part_of(result.capacity()), kMaxFieldCapacity);
  if (!draft_ || capacity > draft_capacity_) {
    context.wait_to(kGrowScratch);
    draft_.emplace(FieldSettings{.capacity = capacity, .memory = &context.memory()}, context.stream());
    draft_capacity_ = capacity;
  }
  FieldAccess::reuse(*draft_, result.space(), result.band(), capacity);
  return *draft_;
}

}  // namespace voxhood::detail
