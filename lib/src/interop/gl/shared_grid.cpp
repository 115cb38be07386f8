#include "voxhood/gl/shared_grid.hpp"

#include "interop/gl/context.hpp"
#include "interop/gl/ranges.hpp"
#include "interop/resident_owners.hpp"
#include "voxhood/gl/shared_chain.hpp"

namespace voxhood::gl {

SharedGrid::SharedGrid(const Interop& interop, const GridSettings& settings, Stream stream)
    : Shared(std::make_shared<detail::GridOwner>(interop.context(), settings, stream)) {}

SharedGrid::SharedGrid(const Interop& interop, std::uint32_t level_count, const GridSettings& settings,
                       Stream stream)
    : Shared(std::make_shared<detail::ChainOwner>(interop.context(), settings, level_count, stream)) {}

Grid& SharedGrid::grid() { return dynamic_cast<detail::FinestOwner&>(resident()).grid(); }

BufferRange SharedGrid::range(Part part) const {
  return detail::gl_range(dynamic_cast<detail::FinestOwner&>(resident()).buffer(), part);
}

BufferRange SharedGrid::writable_range(std::string_view name) const {
  const auto& owner = dynamic_cast<detail::FinestOwner&>(resident());
  return detail::gl_range(owner.buffer(), owner.buffer().writable_range_of(owner.section_named(name)));
}

void SharedGrid::bind(std::uint32_t binding, Part part) const {
  detail::bind_range(resident(), binding, range(part));
}

void SharedGrid::bind_writable(std::uint32_t binding, std::string_view name) const {
  detail::bind_range(resident(), binding, writable_range(name));
}

SharedChain::SharedChain(const Interop& interop, const GridSettings& settings, std::uint32_t level_count,
                         Stream stream)
    : SharedGrid(interop, level_count, settings, stream) {}

LevelChain& SharedChain::chain() { return dynamic_cast<detail::ChainOwner&>(resident()).chain(); }

}  // namespace voxhood::gl
