// Making files byte by byte, and reading them.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "support/scratch_folder.hpp"
#include "voxhood/io.hpp"

namespace voxhood::test {

/// By default under a name that says nothing.
inline io::Mesh mesh_in(std::string_view bytes, const std::string& name = "file.DAT") {
  const ScratchFolder folder;
  folder.write(name, bytes);
  return io::read_mesh(folder.path() / name);
}

template <class... Values>
std::string little_endian(Values... values) {
  return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
}

template <class... Values>
std::string in_order(bool is_big_endian, Values... values) {
  const auto turned = [&](std::string bytes) {
    if (is_big_endian) std::ranges::reverse(bytes);
    return bytes;
  };
  return (turned(little_endian(values)) + ...);
}

inline std::string replaced(std::string text, std::string_view old, std::string_view fresh) {
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + fresh.size())) {
    text.replace(at, old.size(), fresh);
  }
  return text;
}

/// ASCII text as other tools might save it.
inline std::vector<std::string> ways_to_save(const std::string& text) {
  const auto wide = [&]<class Unit>(Unit mark, bool is_big_endian) {
    std::string bytes = mark == 0 ? "" : in_order(is_big_endian, mark);
    for (const char letter : text) bytes += in_order(is_big_endian, static_cast<Unit>(letter));
    return bytes;
  };
  return {text,
          replaced(text, "\n", "\r\n"),
          replaced(text, "\n", "\r"),
          replaced(text, "\n", "\r\r\n"),
          replaced(replaced(text, " ", " \t"), "\n", " \n\n"),
          "\xef\xbb\xbf" + text,
          text + "\n" + std::string(9, '\0'),
          text.substr(0, text.size() - 1),
          wide(char16_t{0xfeff}, false),
          wide(char16_t{0xfeff}, true),
          wide(char16_t{}, false),
          wide(char16_t{}, true),
          wide(char32_t{0xfeff}, false)};
}

/// Three to a triangle.
inline std::vector<Double3> corners_of(const io::Mesh& mesh) {
  std::vector<Double3> corners;
  corners.reserve(mesh.indices.size());
  for (const std::uint32_t index : mesh.indices) corners.push_back(mesh.vertices.at(index));
  return corners;
}

}  // namespace voxhood::test
