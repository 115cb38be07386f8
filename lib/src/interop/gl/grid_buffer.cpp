#include "interop/gl/grid_buffer.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "field/field_access.hpp"
#include "layers/find_layer.hpp"
#include "voxhood/operations.hpp"

namespace voxhood::detail {
namespace {

/// What voxhood.glsl reads before the table.
struct SpaceBlock {
  Float3 origin;
  float voxel_size;
  Float3 origin_rest;
  float band;
  std::uint32_t distances_start;  ///< In words past the table's header.
  std::uint32_t level_count;
  std::uint32_t directory_start;  ///< Likewise.
  std::array<std::uint32_t, 5> reserved;
};

/// Where a level's arrays start, in words past the first table's header. Zero if it lacks the array.
struct LevelEntry {
  std::uint32_t table_body;
  std::uint32_t colors;
  std::uint32_t coverage;
  std::uint32_t reserved;
};

static_assert(sizeof(SpaceBlock) == MemoryResource::kAlignment);

SpaceBlock block_of(const GridSpace& space) {
  const auto narrow = [](double x, double y, double z) {
    return Float3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  };
  const auto [x, y, z] = space.origin;
  const Float3 origin = narrow(x, y, z);
  return {origin,
          static_cast<float>(space.voxel_size),
          narrow(x - origin.x, y - origin.y, z - origin.z),
          0,
          0,
          0,
          0,
          {}};
}

std::uint32_t word_of_body(std::size_t byte) {
  return static_cast<std::uint32_t>((byte - sizeof(SpaceBlock) - sizeof(TableHeader)) /
                                    sizeof(std::uint32_t));
}

bool is_coverage(const LayerInfo& layer) {
  return layer.name == kCoverageLayer && layer.type == kElementType<float>;
}

}  // namespace

std::vector<GridBuffer::Section> GridBuffer::sections_of(std::span<const Grid> levels) {
  std::vector<Section> sections;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    sections.push_back(
        {{.name = "table"}, Channel::none, GridAccess::table(levels[level]).bytes(), level, 0});
    for (const Layer& layer : GridAccess::layers(levels[level])) {
      sections.push_back(
          {layer.info, layer.channel, layer.elements.bytes(), level, sections.back().part + 1});
    }
  }
  return sections;
}

bool GridBuffer::is_in_block(const Section& section) const {
  if (section.part == 0) return true;
  // The distances are a field's last layer.
  if (is_field()) return &section == &sections_.back();
  return is_chain_ && (section.channel == Channel::colors || is_coverage(section.layer));
}

void GridBuffer::check_block_size(const Section& section, std::size_t bytes) const {
  const std::size_t limit = context_->gl().integer(GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
  if (bytes <= limit) return;
  const bool is_block = &section == &sections_.front();
  const std::string company = is_field() ? " with its distances" : " with its levels";
  throw Error("at this capacity the " + noun_for(band_) + "'s `" + section.layer.name + "`" +
              (is_block && (is_field() || is_chain_) ? company : "") + " takes " + std::to_string(bytes) +
              " bytes, past the limit of " + std::to_string(limit) + " for a storage block on " +
              context_->gl().renderer() + "; use larger voxels, less capacity, or several " +
              noun_for(band_) + "s");
}

std::size_t GridBuffer::lay_out() {
  const std::size_t alignment =
      larger(context_->gl().integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT), MemoryResource::kAlignment);
  std::size_t end = sizeof(SpaceBlock);
  const auto append = [&](std::size_t bytes) {
    return std::exchange(end, divide_up(end + bytes, alignment) * alignment);
  };
  for (Section& section : sections_) {
    if (!is_in_block(section)) continue;
    section.start = append(section.bytes);
    block_end_ = section.start + section.bytes;
  }
  if (is_chain_) {
    directory_start_ = append(level_count() * sizeof(LevelEntry));
    block_end_ = directory_start_ + level_count() * sizeof(LevelEntry);
  }
  for (Section& section : sections_) {
    if (!is_in_block(section)) section.start = append(section.bytes);
  }
  return end;
}

void GridBuffer::write_directory() const {
  SpaceBlock space = block_of(space_);
  if (is_field()) {
    space.band = static_cast<float>(band_);
    space.distances_start = word_of_body(sections_.back().start);
  }
  if (is_chain_) {
    std::vector<LevelEntry> entries(level_count());
    for (const Section& section : sections_) {
      LevelEntry& entry = entries[section.level];
      if (section.part == 0) entry.table_body = word_of_body(section.start + sizeof(TableHeader));
      if (section.channel == Channel::colors) entry.colors = word_of_body(section.start);
      if (is_coverage(section.layer)) entry.coverage = word_of_body(section.start);
    }
    context_->gl().write(buffer_, directory_start_, std::span(entries).size_bytes(), entries.data());
    space.level_count = static_cast<std::uint32_t>(entries.size());
    space.directory_start = word_of_body(directory_start_);
  }
  context_->gl().write(buffer_, 0, sizeof space, &space);
}

GridBuffer::GridBuffer(GlContext& context, std::span<const Grid> levels, double band, bool is_chain)
    : context_(&context),
      space_(levels.front().space()),
      band_(band),
      is_chain_(is_chain),
      sections_(sections_of(levels)) {
  const GlFunctions& gl = context.gl();
  const std::size_t bytes = lay_out();
  check_block_size(sections_.front(), block_end_);
  buffer_ = gl.create_buffer(bytes);
  try {
    write_directory();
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

bool GridBuffer::suits(std::span<const Grid> levels, double band) const {
  const auto are_alike = [](const Section& a, const Section& b) {
    return a.layer == b.layer && a.channel == b.channel && a.bytes == b.bytes && a.level == b.level;
  };
  return levels.front().space() == space_ && band == band_ &&
         std::ranges::equal(sections_of(levels), sections_, are_alike);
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
    return other.level == 0 &&
           (is_channel ? other.channel == wanted.channel : other.layer.name == wanted.name);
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
  const std::size_t bytes = divide_up<std::size_t>(is_table ? block_end_ : section.bytes, 16) * 16;
  check_block_size(section, bytes);
  return {buffer_, static_cast<std::ptrdiff_t>(start), static_cast<std::ptrdiff_t>(bytes)};
}

void GridBuffer::read_back(Grid& grid, Stream stream) {
  // Shaders write only the finest level, whose sections come first.
  for (std::size_t part = 0; part < sections_.size(); ++part) {
    if (!sections_[part].may_be_written) continue;
    const std::size_t bytes = GridAccess::used_bytes(grid, GridAccess::read_header(grid, stream), part);
    if (bytes == 0) continue;
    host_copy_.resize(larger(bytes, host_copy_.size()));
    context_->gl().read(buffer_, sections_[part].start, bytes, host_copy_.data());
    GridAccess::part(grid, part).write(host_copy_.data(), bytes, stream);
  }
}

void GridBuffer::fill_from(std::span<const Grid> levels, Stream stream) {
  std::vector<TableHeader> headers;
  for (const Grid& grid : levels) headers.push_back(GridAccess::read_header(grid, stream));
  const auto for_each_part = [&](auto copy) {
    for (const Section& section : sections_) {
      const Grid& grid = levels[section.level];
      const std::size_t bytes = GridAccess::used_bytes(grid, headers[section.level], section.part);
      if (bytes > 0) copy(GridAccess::part(grid, section.part), section.start, bytes);
    }
  };
  if (context_->is_copying()) {
    for_each_part([&](const Allocation& source, std::size_t start, std::size_t bytes) {
      const bool is_on_host = context_->backend() == Backend::cpu;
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

void GridBuffer::lend_to(std::span<Grid> levels) const {
  std::byte* const first = GlContext::mapped_bytes(registration_).data();
  for (const Section& section : sections_) {
    GridAccess::part(levels[section.level], section.part) =
        Allocation::borrowed(first + section.start, section.bytes, context_->place());
  }
}

}  // namespace voxhood::detail
