#include "voxhood/distance_field.hpp"

#include <cmath>
#include <sstream>
#include <string>
#include <utility>

#include "field/field_access.hpp"

namespace voxhood {
namespace {

using detail::GridAccess;

void check_range(const char* setting, double value, double least, double most, const char* unit) {
  if (value >= least && value <= most) return;
  std::ostringstream message;
  message << "the " << setting << " is " << value << "; it must be from " << least << " to " << most << ' '
          << unit;
  throw Error(message.str());
}

void check_field_capacity(std::uint32_t capacity) {
  if (capacity <= kMaxFieldCapacity) return;
  throw Error("a capacity of " + std::to_string(capacity) + " bricks is past a field's limit of " +
              std::to_string(kMaxFieldCapacity));
}

Grid bricks_for(const FieldSettings& settings, Stream stream) {
  check_range("band", settings.band, kMinBand, kMaxBand, "voxels");
  check_range("sheet thickness", settings.sheet_thickness, 0, kMaxBand, "voxels");
  check_range("voxel size", settings.space.voxel_size, 1e-30, 1e20, "for a field, which answers in floats");
  check_field_capacity(settings.capacity);
  const Channels channels{.index = true,
                          .instance_ids = settings.channels.instance_ids,
                          .triangle_ids = settings.channels.triangle_ids,
                          .colors = settings.channels.colors};
  Grid bricks = GridAccess::with_blocks({settings.space, Mode::solid, channels, settings.load_factor,
                                         settings.capacity, settings.backend, settings.memory},
                                        stream);
  const detail::Context context = detail::context_of(bricks, stream);
  if (settings.channels.velocities) {
    GridAccess::append_layer(context, bricks, detail::layer_info_for(detail::kVelocitiesLayer, Float3{}));
  }
  GridAccess::append_layer(
      context, bricks, detail::layer_info_for(detail::kDistancesLayer, detail::Steps{detail::kBandSteps}));
  return bricks;
}

}  // namespace

DistanceField::DistanceField(const FieldSettings& settings, Stream stream)
    : DistanceField(settings, bricks_for(settings, stream)) {}

DistanceField::DistanceField(const FieldSettings& settings, Grid bricks)
    : band_(settings.band),
      sheet_thickness_(settings.sheet_thickness),
      encloses_(settings.encloses),
      bricks_(std::move(bricks)) {}

FieldSettings DistanceField::settings() const {
  const Channels& kept = bricks_.channels();
  const bool has_velocities =
      detail::find_layer(GridAccess::layers(bricks_), detail::kVelocitiesLayer) != nullptr;
  return {.space = space(),
          .band = band_,
          .encloses = encloses_,
          .sheet_thickness = sheet_thickness_,
          .channels = {kept.instance_ids, kept.triangle_ids, kept.colors, has_velocities},
          .load_factor = GridAccess::limits(bricks_).load_factor,
          .capacity = capacity(),
          .memory = &memory()};
}

FieldView DistanceField::view() const& {
  const detail::StoredField stored = detail::FieldAccess::stored(*this);
  return {stored, bricks_.view().attributes(), detail::FieldAccess::channels(*this).velocities};
}

void DistanceField::reserve(std::uint32_t capacity, Stream stream) {
  check_field_capacity(capacity);
  bricks_.reserve(capacity, stream);
}

DistanceField DistanceField::copy_to(MemoryResource& memory, Stream stream) const {
  return {settings(), bricks_.copy_to(memory, stream)};
}

namespace detail {

Context context_of(const DistanceField& field, Stream stream) {
  if (GridAccess::table(field.bricks()).data() == nullptr) refuse_moved_from("the field");
  return context_of(field.bricks(), stream);
}

StoredField FieldAccess::stored(const DistanceField& field) {
  if (GridAccess::table(field.bricks()).data() == nullptr) refuse_moved_from("the field");
  const double size = field.space().voxel_size;
  return {GridAccess::header(field.bricks()),
          distances(field.bricks()),
          field.space(),
          1 / size,
          static_cast<float>(size),
          static_cast<float>(field.band() / kBandSteps)};
}

void require_not_overflowed(const DistanceField& field, Stream stream) {
  const BuildStatus status = field.status(stream);
  if (status.overflowed) throw Error("cannot query a field whose last build failed: " + status.message());
}

void check_offset(const DistanceField& field, double offset) {
  const double reach = field.band() * field.space().voxel_size;
  if (std::fabs(offset) < reach) return;
  std::ostringstream message;
  message << "the offset is " << offset << "; it must lie inside the band, which reaches " << field.band()
          << " voxels or " << reach << " world units from the surface";
  throw Error(message.str());
}

}  // namespace detail
}  // namespace voxhood
