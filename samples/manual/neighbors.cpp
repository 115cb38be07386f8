// As host.cpp, for docs/neighbors.md.
#include <voxhood/voxhood.hpp>

using Particles = std::vector<voxhood::Float3>;

void list_neighbors(const Particles& particles, const Particles& probes) {
  voxhood::NeighborSearch search({.radius = 0.1, .builds_grid = false});
  search.build(particles);
  voxhood::NeighborFinder finder;
  const voxhood::Neighbors neighbors = finder.list(search);
  const voxhood::NearestNeighbors nearest = finder.nearest(search, {.positions = probes}, 8);
}

void list_in_a_frame(voxhood::NeighborSearch& search, voxhood::NeighborFinder& finder,
                     const voxhood::Buffer<voxhood::Float3>& particles, std::span<std::size_t> starts,
                     std::span<std::uint32_t> lists, voxhood::Buffer<std::uint64_t>& needed,
                     voxhood::Stream stream) {
  search.reserve(particles.size(), 0, stream);
  finder.reserve(search, particles.size(), stream);

  search.build_async(particles, stream);
  finder.list_async(search, {.skips_self = true}, starts, lists, needed.data(), stream);
}

void simulate_boxes(const Particles& atoms, const std::vector<std::uint32_t>& box_of_atom) {
  voxhood::NeighborSearch search({.radius = 2.5, .period = {40, 40, 0}, .builds_grid = false});
  search.build_groups(atoms, box_of_atom);
}
