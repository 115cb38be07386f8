#include "gl/grid_buffer.hpp"

#include <string>

#include "grid/grid_access.hpp"

namespace voxhood::detail {
namespace {

constexpr std::array<const char*, GridBuffer::kParts> kNames{"table",        "voxels",  "instance_ids",
                                                             "triangle_ids", "normals", "colors"};

/// What voxhood.glsl reads before the table.
struct SpaceBlock {
  Float3 origin;
  float voxel_size;
  Float3 origin_rest;
  std::array<std::uint32_t, 9> reserved;
};

static_assert(sizeof(SpaceBlock) == MemoryResource::kAlignment);

SpaceBlock block_of(const GridSpace& space) {
  const auto narrow = [](double x, double y, double z) {
    return Float3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  };
  const auto [x, y, z] = space.origin;
  const Float3 origin = narrow(x, y, z);
  return {origin, static_cast<float>(space.voxel_size), narrow(x - origin.x, y - origin.y, z - origin.z), {}};
}

std::array<std::size_t, GridBuffer::kParts> sizes_of(const Grid& grid) {
  std::array<std::size_t, GridBuffer::kParts> sizes{};
  for (std::size_t part = 0; part < sizes.size(); ++part) sizes[part] = GridAccess::part(grid, part).bytes();
  return sizes;
}

void check_block_size(const GlFunctions& gl, std::size_t part, std::size_t bytes) {
  const std::size_t limit = gl.integer(GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
  if (bytes <= limit) return;
  throw Error("at this capacity the grid's `" + std::string(kNames[part]) + "` takes " +
              std::to_string(bytes) + " bytes, past the limit of " + std::to_string(limit) +
              " for a storage block on " + gl.renderer() +
              "; use larger voxels, less capacity, or several grids");
}

}  // namespace

GridBuffer::GridBuffer(GlContext& context, const Grid& grid)
    : context_(&context), space_(grid.space()), sizes_(sizes_of(grid)) {
  const GlFunctions& gl = context.gl();
  check_block_size(gl, 0, sizeof(SpaceBlock) + sizes_[0]);
  const std::size_t alignment =
      larger(gl.integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT), MemoryResource::kAlignment);
  std::size_t end = sizeof(SpaceBlock);
  for (std::size_t part = 0; part < kParts; ++part) {
    starts_[part] = end;
    end = divide_up(end + sizes_[part], alignment) * alignment;
  }
  buffer_ = gl.create_buffer(end);
  const SpaceBlock space = block_of(space_);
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

bool GridBuffer::suits(const Grid& grid) const { return grid.space() == space_ && sizes_of(grid) == sizes_; }

gl::BufferRange GridBuffer::range(gl::Part part) const {
  const auto number = static_cast<std::size_t>(part);
  if (number >= kParts) throw Error("the part must be one of those that gl::Part names");
  if (sizes_[number] == 0) {
    throw Error("the grid does not keep `" + std::string(kNames[number]) +
                "`; ask for that channel, and for some capacity, in its settings");
  }
  const std::size_t start = number == 0 ? 0 : starts_[number];
  // The shader reads the table's last words as a whole vector.
  const std::size_t bytes = divide_up<std::size_t>(starts_[number] + sizes_[number] - start, 16) * 16;
  check_block_size(context_->gl(), number, bytes);
  return {buffer_, static_cast<std::ptrdiff_t>(start), static_cast<std::ptrdiff_t>(bytes)};
}

void GridBuffer::fill_from(const Grid& grid, Stream stream) {
  const TableHeader header = GridAccess::read_header(grid, stream);
  const auto for_each_part = [&](auto copy) {
    for (std::size_t part = 0; part < kParts; ++part) {
      const std::size_t bytes = GridAccess::used_bytes(grid, header, part);
      if (bytes > 0) copy(GridAccess::part(grid, part), starts_[part], bytes);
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

void GridBuffer::house(Grid& grid) const {
  std::byte* const first = GlContext::mapped_bytes(registration_).data();
  for (std::size_t part = 0; part < kParts; ++part) {
    GridAccess::part(grid, part) =
        Allocation::borrowed(first + starts_[part], sizes_[part], device_for(Backend::cuda));
  }
}

}  // namespace voxhood::detail
