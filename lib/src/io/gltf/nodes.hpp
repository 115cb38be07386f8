// A glTF file's nodes: their tree, their copies and their skins.
#pragma once

#include <cstddef>
#include <vector>

#include "io/gltf/document.hpp"
#include "io/gltf/rig.hpp"

namespace voxhood::detail::gltf {

/// Fills the rig's `nodes` and `parents_first`. Throws unless the nodes form trees.
void read_nodes(const tinygltf::Model& model, Rig& rig);

/// The visible nodes with a mesh in the default scene, or else in the first scene, or in the file if it has
/// no scenes.
std::vector<std::size_t> shown_nodes(const tinygltf::Model& model, const Rig& rig);

/// The size of copies_of, without reading them.
std::size_t copy_count(const Document& document, const tinygltf::Node& node);

/// The transforms of the node's mesh relative to the node: one, unless the mesh is instanced.
std::vector<glm::dmat4> copies_of(const Document& document, const tinygltf::Node& node);

/// The joints of the skin with this number. Throws if the shape needs more.
std::vector<Rig::Joint> joints_of(const Document& document, int number, const Shape& shape);

}  // namespace voxhood::detail::gltf
