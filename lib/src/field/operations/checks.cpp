#include "field/operations/checks.hpp"

#include <cmath>
#include <sstream>
#include <vector>

#include "field/estimate.hpp"
#include "field/operations/rounded_box.hpp"
#include "grid/preconditions.hpp"

namespace voxhood::detail {
namespace {

using FieldReference = std::reference_wrapper<const DistanceField>;

/// A blend of just the band's width may round up.
constexpr double kSlack = 1 + 1e-9;

template <class Operation>
concept Binary = requires(Operation operation) { operation.blend; };

void check_operand(const DistanceField& result, const FieldOperand& operand, double blend) {
  const auto* const field = std::get_if<FieldReference>(&operand);
  if (field == nullptr) {
    if (rounded_box_of(result.space(), operand).is_valid()) return;
    throw Error("a shape has a negative size, no rotation, or a number that is not finite");
  }
  check_source(result, field->get().bricks());
  const double band = field->get().band();
  std::ostringstream message;
  if (band < result.band()) {
    message << "an operand's band is " << band << " voxels, narrower than the result's " << result.band();
  } else if (blend > band * result.space().voxel_size * kSlack) {
    message << "the blend is " << blend << "; it must not exceed an operand's band, which reaches " << band
            << " voxels or " << band * result.space().voxel_size << " world units from the surface";
  } else {
    return;
  }
  throw Error(message.str());
}

template <Binary Operation>
void check(const DistanceField& result, const Operation& operation) {
  if (!(operation.blend >= 0 && operation.blend <= kMaxBand * result.space().voxel_size * kSlack)) {
    std::ostringstream message;
    message << "the blend is " << operation.blend << "; it must be from 0 to " << kMaxBand
            << " voxels, in world units";
    throw Error(message.str());
  }
  check_operand(result, operation.a, operation.blend);
  check_operand(result, operation.b, operation.blend);
}

void check(const DistanceField& result, const FieldOffset& operation) {
  check_source(result, operation.field.get().bricks());
  check_offset(operation.field, operation.distance);
}

void check(const DistanceField& result, const FieldRedistance& operation) {
  check_source(result, operation.field.get().bricks());
}

std::vector<FieldOperand> operands_of(const FieldOperation& operation) {
  const auto list = []<class Operation>(const Operation& typed) -> std::vector<FieldOperand> {
    if constexpr (Binary<Operation>) {
      return {typed.a, typed.b};
    } else {
      return {typed.field};
    }
  };
  return std::visit(list, operation);
}

}  // namespace

void check_source(const DistanceField& result, const Grid& source) {
  static_cast<void>(FieldAccess::stored(result));
  if (&source == &result.bricks()) {
    throw Error("the result must not be an operand; build into another field, and swap the two");
  }
  if (source.space() != result.space()) {
    throw Error("an operand differs from the result in voxel size or origin");
  }
  require_same_device(source, result.bricks());
}

void check_operation(const DistanceField& result, const FieldOperation& operation) {
  std::visit([&](const auto& typed) { check(result, typed); }, operation);
}

void check_operands_fit(const DistanceField& result, const FieldOperation& operation, Stream stream) {
  const Context context = context_of(result, stream);
  for (const FieldOperand& operand : operands_of(operation)) {
    if (const auto* const field = std::get_if<FieldReference>(&operand)) {
      require_not_overflowed(*field, stream);
    } else if (std::holds_alternative<FieldUnion>(operation)) {
      // The other operations may keep little of a shape's surface.
      const RoundedBox shape = rounded_box_of(result.space(), operand);
      require_memory_for(context, result, shape.area(), Triple<double>::all(2.0 * kCoordinateLimit));
    }
  }
}

}  // namespace voxhood::detail
