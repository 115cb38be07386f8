#include "interop/gl/ranges.hpp"

#include <string>

#include "field/field_access.hpp"
#include "interop/gl/context.hpp"

namespace voxhood::detail {

gl::BufferRange gl_range(const GridBuffer& buffer, const ByteRange& range) {
  return {dynamic_cast<const GlBuffer&>(buffer.storage()).name(), static_cast<std::ptrdiff_t>(range.offset),
          static_cast<std::ptrdiff_t>(range.bytes)};
}

gl::BufferRange gl_range(const GridBuffer& buffer, gl::Part part) {
  if (part > gl::Part::velocities) throw Error("the part must be one of those that gl::Part names");
  if (part == gl::Part::table) return gl_range(buffer, buffer.table_range());
  const bool is_channel = part != gl::Part::velocities;
  const bool is_field = buffer.layout().is_field();
  if (!is_channel && !is_field) {
    throw Error("only a field has the part `velocities`; bind a grid's layer by its name");
  }
  const std::string_view name =
      is_channel ? kChannels.at(static_cast<std::size_t>(part) - 1).name : kVelocitiesLayer;
  const BlockSection* const section = buffer.layout().find(name);
  if (section == nullptr || section->bytes == 0) {
    throw Error("the " + noun_for(is_field) + " does not keep `" + std::string(name) +
                "`; ask for that channel, and for some capacity, in its settings");
  }
  return gl_range(buffer, buffer.range_of(*section));
}

void bind_range(const Resident& resident, std::uint32_t binding, const gl::BufferRange& range) {
  const GlFunctions& gl = dynamic_cast<const GlContext&>(resident.context()).gl();
  if (const std::size_t limit = gl.integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS); binding >= limit) {
    throw Error("there is no storage binding " + std::to_string(binding) + "; the driver has " +
                std::to_string(limit));
  }
  gl.bind_storage(binding, range.buffer, range.offset, range.bytes);
}

}  // namespace voxhood::detail
