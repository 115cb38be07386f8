#include "interop/block_layout.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "grid/grid_access.hpp"
#include "interop/block_copy.hpp"
#include "layers/find_layer.hpp"
#include "voxhood/operations.hpp"

namespace voxhood::detail {
namespace {

/// What the shader code reads before the table.
struct SpaceBlock {
  Float3 origin;
  float voxel_size = 0;
  Float3 origin_rest;
  float band = 0;
  std::uint32_t distances_start = 0;  ///< In words past the table's header.
  std::uint32_t level_count = 0;
  std::uint32_t directory_start = 0;  ///< Likewise.
  std::array<std::uint32_t, 5> reserved{};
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
  return {origin, static_cast<float>(space.voxel_size), narrow(x - origin.x, y - origin.y, z - origin.z)};
}

std::uint32_t word_of_body(std::size_t byte) {
  return static_cast<std::uint32_t>((byte - sizeof(SpaceBlock) - sizeof(TableHeader)) /
                                    sizeof(std::uint32_t));
}

std::vector<std::uint64_t> words_of(std::span<const std::byte> bytes) {
  std::vector<std::uint64_t> words(bytes.size() / sizeof(std::uint64_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

bool is_coverage(const LayerInfo& layer) {
  return layer.name == kCoverageLayer && layer.type == kElementType<float>;
}

std::vector<BlockSection> sections_of(std::span<const Grid> levels) {
  std::vector<BlockSection> sections;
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

}  // namespace

BlockLayout::BlockLayout(const ShaderContents& contents, std::size_t alignment)
    : space_(contents.levels.front().space()),
      band_(contents.band),
      is_chain_(contents.is_chain),
      sections_(sections_of(contents.levels)),
      bytes_(sizeof(SpaceBlock)) {
  // A grid that borrows a section needs the alignment of its own memory.
  const std::size_t unit = larger(alignment, MemoryResource::kAlignment);
  const auto append = [&](std::size_t bytes) {
    return std::exchange(bytes_, divide_up(bytes_ + bytes, unit) * unit);
  };
  for (BlockSection& section : sections_) {
    if (!is_in_first_range(section)) continue;
    section.start = append(section.bytes);
    first_range_end_ = section.start + section.bytes;
  }
  if (is_chain_) {
    directory_start_ = append(level_count() * sizeof(LevelEntry));
    first_range_end_ = directory_start_ + level_count() * sizeof(LevelEntry);
  }
  for (BlockSection& section : sections_) {
    if (!is_in_first_range(section)) section.start = append(section.bytes);
  }
}

bool BlockLayout::is_in_first_range(const BlockSection& section) const {
  if (section.part == 0) return true;
  // The distances are a field's last layer.
  if (is_field()) return &section == &sections_.back();
  return is_chain_ && (section.channel == Channel::colors || is_coverage(section.layer));
}

std::vector<BlockLayout::Signpost> BlockLayout::signposts() const {
  std::vector<Signpost> posts;
  SpaceBlock space = block_of(space_);
  if (is_field()) {
    space.band = static_cast<float>(band_);
    space.distances_start = word_of_body(sections_.back().start);
  }
  if (is_chain_) {
    std::vector<LevelEntry> entries(level_count());
    for (const BlockSection& section : sections_) {
      LevelEntry& entry = entries[section.level];
      if (section.part == 0) entry.table_body = word_of_body(section.start + sizeof(TableHeader));
      if (section.channel == Channel::colors) entry.colors = word_of_body(section.start);
      if (is_coverage(section.layer)) entry.coverage = word_of_body(section.start);
    }
    posts.push_back({directory_start_, words_of(std::as_bytes(std::span(entries)))});
    space.level_count = static_cast<std::uint32_t>(entries.size());
    space.directory_start = word_of_body(directory_start_);
  }
  posts.push_back({0, words_of(std::as_bytes(std::span(&space, 1)))});
  return posts;
}

const BlockSection* BlockLayout::find(std::string_view name) const {
  const auto found = std::ranges::find_if(sections_, [&](const BlockSection& section) {
    const bool is_channel = section.channel != Channel::none && entry_of(section.channel).name == name;
    return section.level == 0 && section.part != 0 && (is_channel || section.layer.name == name);
  });
  return found == sections_.end() ? nullptr : &*found;
}

const BlockSection& BlockLayout::section_named(std::string_view name) const {
  const std::string noun = noun_for(is_field());
  if (const BlockSection* const section = find(name)) {
    if (section->bytes > 0) return *section;
    throw Error("the layer " + quoted_name(name) + " has no elements, since the " + noun +
                "'s capacity is zero");
  }
  std::string known;
  for (const BlockSection& section : sections_) {
    if (section.level != 0 || section.part == 0) continue;
    known += (known.empty() ? "" : ", ") + quoted_name(section.layer.name);
  }
  throw Error("the " + noun + " has no layer " + quoted_name(name) + "; it has " +
              (known.empty() ? "none" : known));
}

ByteRange BlockLayout::range_of(const BlockSection& section) const {
  const bool is_first = &section == &sections_.front();
  // Shaders read the table's last words as a whole vector.
  return {is_first ? 0 : section.start,
          divide_up<std::size_t>(is_first ? first_range_end_ : section.bytes, 16) * 16};
}

bool BlockLayout::suits(const ShaderContents& contents) const {
  const auto are_alike = [](const BlockSection& a, const BlockSection& b) {
    return a.layer == b.layer && a.channel == b.channel && a.bytes == b.bytes && a.level == b.level;
  };
  return contents.band == band_ && contents.is_chain == is_chain_ &&
         std::ranges::equal(sections_of(contents.levels), sections_, are_alike) &&
         contents.levels.front().space() == space_;
}

void BlockLayout::write_from_host(std::span<const Grid> levels, Stream stream,
                                  std::vector<std::byte>& scratch, const Write& write) const {
  std::vector<TableHeader> headers;
  for (const Grid& grid : levels) headers.push_back(GridAccess::read_header(grid, stream));
  for (const Signpost& post : signposts()) write(post.start, std::as_bytes(std::span(post.words)));
  for (const BlockSection& section : sections_) {
    const Grid& grid = levels[section.level];
    const std::size_t used = GridAccess::used_bytes(grid, headers[section.level], section.part);
    if (used == 0) continue;
    const Allocation& source = GridAccess::part(grid, section.part);
    const bool is_on_host = grid.backend() == Backend::cpu;
    if (!is_on_host) {
      scratch.resize(larger(used, scratch.size()));
      source.read(scratch.data(), used, stream);
    }
    write(section.start, {is_on_host ? source.data<std::byte>() : scratch.data(), used});
  }
}

void BlockLayout::enqueue_copy(std::span<const Grid> levels, std::byte* block, Stream stream) const {
  const Context context = context_of(levels.front(), stream);
  for (const Signpost& post : signposts()) enqueue_signpost(context, block + post.start, post.words);
  for (const BlockSection& section : sections_) {
    const Grid& grid = levels[section.level];
    enqueue_used_bytes(context, {.header = GridAccess::header(grid),
                                 .element_bytes = section.part == 0 ? 0 : section.layer.type.bytes(),
                                 .most_bytes = section.bytes,
                                 .source = GridAccess::part(grid, section.part).data<std::byte>(),
                                 .destination = block + section.start});
  }
}

void BlockLayout::lend_to(std::span<Grid> levels, std::byte* block) const {
  for (const BlockSection& section : sections_) {
    Grid& grid = levels[section.level];
    GridAccess::part(grid, section.part) =
        Allocation::borrowed(block + section.start, section.bytes, GridAccess::place(grid));
  }
}

bool BlockLayout::is_lent_to(const ShaderContents& contents, const std::byte* block) const {
  const auto is_in_place = [&](const BlockSection& section) {
    const Allocation& part = GridAccess::part(contents.levels[section.level], section.part);
    return section.bytes == 0 || (part.is_borrowed() && part.data() == block + section.start);
  };
  return block != nullptr && suits(contents) && std::ranges::all_of(sections_, is_in_place);
}

}  // namespace voxhood::detail
