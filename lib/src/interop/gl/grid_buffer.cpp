#include "interop/gl/grid_buffer.hpp"

#include <algorithm>
#include <string>

#include "field/field_access.hpp"
#include "layers/find_layer.hpp"

namespace voxhood::detail {
namespace {

/// What voxhood.glsl reads before the table.
struct SpaceBlock {
  Float3 origin;
  float voxel_size;
  Float3 origin_rest;
  float band;
  std::uint32_t distances_start;  ///< In words past the table's header.
  std::array<std::uint32_t, 7> reserved;
};

static_assert(sizeof(SpaceBlock) == MemoryResource::kAlignment);

SpaceBlock block_of(const GridSpace& space) {
  const auto narrow = [](double x, double y, double z) {
    return Float3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  };
  const auto [x, y, z] = space.origin;
  const Float3 origin = narrow(x, y, z);
  return {
      origin, static_cast<float>(space.voxel_size), narrow(x - origin.x, y - origin.y, z - origin.z), 0, 0,
      {}};
}

}  // namespace

std::vector<GridBuffer::Section> GridBuffer::sections_of(const Grid& grid) {
  std::vector<Section> sections{{{.name = "table"}, Channel::none, GridAccess::table(grid).bytes()}};
  for (const Layer& layer : GridAccess::layers(grid)) {
    sections.push_back({layer.info, layer.channel, layer.elements.bytes()});
  }
  return sections;
}

void GridBuffer::check_block_size(const Section& section, std::size_t bytes) const {
  const std::size_t limit = context_->gl().integer(GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
  if (bytes <= limit) return;
  const bool has_distances = is_field() && &section == &sections_.front();
  throw Error("at this capacity the " + noun_for(band_) + "'s `" + section.layer.name +
              (has_distances ? "` with its distances takes " : "` takes ") + std::to_string(bytes) +
              " bytes, past the limit of " + std::to_string(limit) + " for a storage block on " +
              context_->gl().renderer() + "; use larger voxels, less capacity, or several " +
              noun_for(band_) + "s");
}

std::size_t GridBuffer::lay_out() {
  const std::size_t alignment =
      larger(context_->gl().integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT), MemoryResource::kAlignment);
  std::size_t end = sizeof(SpaceBlock);
  const auto append = [&](Section& section) {
    section.start = end;
    end = divide_up(end + section.bytes, alignment) * alignment;
  };
  append(sections_.front());
  // The distances are a field's last layer, but come first so that its channels stay out of the block.
  if (is_field()) append(sections_.back());
  for (Section& section : sections_) {
    if (section.start == 0) append(section);
  }
  return end;
}

std::size_t GridBuffer::block_end() const {
  const Section& last = is_field() ? sections_.back() : sections_.front();
  return last.start + last.bytes;
}

GridBuffer::GridBuffer(GlContext& context, const Grid& grid, double band)
    : context_(&context), space_(grid.space()), band_(band), sections_(sections_of(grid)) {
  const GlFunctions& gl = context.gl();
  const std::size_t bytes = lay_out();
  check_block_size(sections_.front(), block_end());
  buffer_ = gl.create_buffer(bytes);
  SpaceBlock space = block_of(space_);
  if (is_field()) {
    const std::size_t past_header = sections_.back().start - sizeof(SpaceBlock) - sizeof(TableHeader);
    space.band = static_cast<float>(band);
    space.distances_start = static_cast<std::uint32_t>(past_header / sizeof(std::uint32_t));
  }
  gl.write(buffer_, 0, sizeof space, &space);
  try {
    registration_ = context.registered(buffer_, /*is_read_only=*/false);
  } catch (...) {
    gl.delete_buffer(buffer_);
    throw;
  }
}

GridBuffer::~GridBuffer() {
  registration_.reset();
  context_->gl().delete_buffer(buffer_);
}

bool GridBuffer::suits(const Grid& grid, double band) const {
  const auto are_alike = [](const Section& a, const Section& b) {
    return a.layer == b.layer && a.channel == b.channel && a.bytes == b.bytes;
  };
  return grid.space() == space_ && band == band_ &&
         std::ranges::equal(sections_of(grid), sections_, are_alike);
}

gl::BufferRange GridBuffer::range(gl::Part part) const {
  if (part > gl::Part::velocities) throw Error("the part must be one of those that gl::Part names");
  if (part == gl::Part::table) return range_of(sections_.front());
  const bool is_channel = part != gl::Part::velocities;
  if (!is_channel && !is_field()) {
    throw Error("only a field has the part `velocities`; bind a grid's layer by its name");
  }
  const ChannelName wanted = is_channel ? kChannels.at(static_cast<std::size_t>(part) - 1)
                                        : ChannelName{Channel::none, kVelocitiesLayer, nullptr};
  const auto section = std::ranges::find_if(sections_, [&](const Section& other) {
    return is_channel ? other.channel == wanted.channel : other.layer.name == wanted.name;
  });
  if (section == sections_.end() || section->bytes == 0) {
    throw Error("the " + noun_for(band_) + " does not keep `" + std::string(wanted.name) +
                "`; ask for that channel, and for some capacity, in its settings");
  }
  return range_of(*section);
}

gl::BufferRange GridBuffer::layer_range(const Grid& grid, std::string_view name) {
  const std::span<const Layer> layers = GridAccess::layers(grid);
  Section& section = sections_.at(1 + static_cast<std::size_t>(&layer_named(layers, name) - layers.data()));
  if (section.bytes == 0) {
    throw Error("the layer " + quoted_name(name) + " has no elements, since the grid's capacity is zero");
  }
  section.may_be_written = section.channel != Channel::voxels;
  return range_of(section);
}

gl::BufferRange GridBuffer::range_of(const Section& section) const {
  const bool is_table = &section == &sections_.front();
  const std::size_t start = is_table ? 0 : section.start;
  // The shader reads the table's last words as a whole vector.
  const std::size_t bytes = divide_up<std::size_t>(is_table ? block_end() : section.bytes, 16) * 16;
  check_block_size(section, bytes);
  return {buffer_, static_cast<std::ptrdiff_t>(start), static_cast<std::ptrdiff_t>(bytes)};
}

void GridBuffer::read_back(Grid& grid, Stream stream) {
  for (std::size_t part = 0; part < sections_.size(); ++part) {
    if (!sections_[part].may_be_written) continue;
    const std::size_t bytes = GridAccess::used_bytes(grid, GridAccess::read_header(grid, stream), part);
    if (bytes == 0) continue;
    host_copy_.resize(larger(bytes, host_copy_.size()));
    context_->gl().read(buffer_, sections_[part].start, bytes, host_copy_.data());
    GridAccess::part(grid, part).write(host_copy_.data(), bytes, stream);
  }
}

void GridBuffer::fill_from(const Grid& grid, Stream stream) {
  const TableHeader header = GridAccess::read_header(grid, stream);
  const auto for_each_part = [&](auto copy) {
    for (std::size_t part = 0; part < sections_.size(); ++part) {
      const std::size_t bytes = GridAccess::used_bytes(grid, header, part);
      if (bytes > 0) copy(GridAccess::part(grid, part), sections_[part].start, bytes);
    }
  };
  if (context_->is_copying()) {
    for_each_part([&](const Allocation& source, std::size_t start, std::size_t bytes) {
      const bool is_on_host = grid.backend() == Backend::cpu;
      if (!is_on_host) {
        host_copy_.resize(larger(bytes, host_copy_.size()));
        source.read(host_copy_.data(), bytes, stream);
      }
      context_->gl().write(buffer_, start, bytes, is_on_host ? source.data() : host_copy_.data());
    });
    return;
  }
  GlContext::set_mapped({&registration_, 1}, true, stream);
  for_each_part([&](const Allocation& source, std::size_t start, std::size_t bytes) {
    source.read(GlContext::mapped_bytes(registration_).data() + start, bytes, stream);
  });
  GlContext::set_mapped({&registration_, 1}, false, stream);
}

void GridBuffer::lend_to(Grid& grid) const {
  std::byte* const first = GlContext::mapped_bytes(registration_).data();
  for (std::size_t part = 0; part < sections_.size(); ++part) {
    GridAccess::part(grid, part) =
        Allocation::borrowed(first + sections_[part].start, sections_[part].bytes, context_->place());
  }
}

}  // namespace voxhood::detail
