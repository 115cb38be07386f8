#include "interop/grid_buffer.hpp"

#include <string>

#include "grid/grid_access.hpp"

namespace voxhood::detail {

GridBuffer::GridBuffer(GraphicsContext& context, const ShaderContents& contents)
    : context_(&context),
      layout_(contents, context.storage_limits().alignment),
      may_be_written_(layout_.sections().size()) {
  static_cast<void>(table_range());
  storage_ = context.create_buffer(layout_.bytes());
}

ByteRange GridBuffer::range_of(const BlockSection& section) const {
  const ByteRange range = layout_.range_of(section);
  const std::size_t limit = context_->storage_limits().most_bytes;
  if (range.bytes <= limit) return range;
  const std::string noun = noun_for(layout_.is_field());
  const bool has_company = section.part == 0 && (layout_.is_field() || layout_.is_chain());
  const std::string company = layout_.is_field() ? " with its distances" : " with its levels";
  throw Error("at this capacity the " + noun + "'s `" + section.layer.name + "`" +
              (has_company ? company : "") + " takes " + std::to_string(range.bytes) +
              " bytes, past the limit of " + std::to_string(limit) + " for a storage block on " +
              context_->device_name() + "; use larger voxels, less capacity, or several " + noun + "s");
}

ByteRange GridBuffer::writable_range_of(const BlockSection& section) {
  // The finest level's sections come first, so a part's number is its section's.
  may_be_written_.at(section.part) = section.channel != Channel::voxels;
  return range_of(section);
}

void GridBuffer::read_back(Grid& grid, Stream stream) {
  for (std::size_t part = 0; part < may_be_written_.size(); ++part) {
    if (!may_be_written_[part]) continue;
    const std::size_t bytes = GridAccess::used_bytes(grid, GridAccess::read_header(grid, stream), part);
    if (bytes == 0) continue;
    host_copy_.resize(larger(bytes, host_copy_.size()));
    storage_->read(layout_.sections()[part].start, {host_copy_.data(), bytes});
    GridAccess::part(grid, part).write(host_copy_.data(), bytes, stream);
  }
}

void GridBuffer::fill_from(std::span<const Grid> levels, Stream stream) {
  if (context_->is_copying()) {
    layout_.write_from_host(
        levels, stream, host_copy_,
        [&](std::size_t start, std::span<const std::byte> bytes) { storage_->write(start, bytes); });
    storage_->finish_writes();
    return;
  }
  const Registration registration = storage_->registration();
  const auto set_mapped = [&](bool is_mapped) {
    context_->set_mapped({&registration, 1}, is_mapped, stream);
  };
  set_mapped(true);
  try {
    layout_.enqueue_copy(levels, registration->bytes().data(), stream);
  } catch (...) {
    set_mapped(false);
    throw;
  }
  set_mapped(false);
  // The next with_mapped frees the grids' own memory, perhaps on another stream.
  context_of(levels.front(), stream).synchronize();
}

}  // namespace voxhood::detail
