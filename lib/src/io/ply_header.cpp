#include "io/ply_header.hpp"

#include <map>

#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace voxhood::detail::ply {
namespace {

template <class Value>
using Names = std::map<std::string, Value>;

template <class Value>
Value named(const Names<Value>& names, std::string_view word, Value otherwise) {
  const auto found = names.find(lower_case(word));
  return found == names.end() ? otherwise : found->second;
}

Type type_named(std::string_view word, std::size_t line) {
  using enum Type;
  // clang-format off
  static const Names<Type> types{
      {"char", int8}, {"uchar", uint8}, {"short", int16}, {"ushort", uint16}, {"int", int32}, {"uint", uint32},
      {"int8", int8}, {"uint8", uint8}, {"int16", int16}, {"uint16", uint16}, {"int32", int32},
      {"uint32", uint32}, {"int64", int64}, {"uint64", uint64},
      {"float", float32}, {"float32", float32}, {"double", float64}, {"float64", float64}};
  // clang-format on
  const auto found = types.find(lower_case(word));
  if (found == types.end()) refuse_line(line, in_quotes(word) + " is not a PLY type");
  return found->second;
}

Role role_of(std::string_view name, bool is_list, Kind kind) {
  using enum Role;
  // clang-format off
  static const Names<Role> scalars{
      {"x", x}, {"y", y}, {"z", z}, {"red", red}, {"green", green}, {"blue", blue}, {"alpha", alpha},
      {"r", red}, {"g", green}, {"b", blue},
      {"diffuse_red", red}, {"diffuse_green", green}, {"diffuse_blue", blue},
      {"f_dc_0", splat_red}, {"f_dc_1", splat_green}, {"f_dc_2", splat_blue},
      {"s", u}, {"t", v}, {"u", u}, {"v", v}, {"texture_u", u}, {"texture_v", v}, {"texnumber", image}};
  // clang-format on
  static const Names<Role> lists{
      {"vertex_indices", corners}, {"vertex_index", corners}, {"texcoord", tex_coords}};
  const Role role = named(is_list ? lists : scalars, name, none);
  if (kind == Kind::other || (kind == Kind::vertices ? role == corners : role <= z)) return none;
  return role;
}

void read_format(std::string_view words, std::size_t line, Header& header) {
  const std::string format = lower_case(take_word(words));
  header.is_text = format == "ascii";
  header.is_big_endian = format == "binary_big_endian";
  if (!header.is_text && !header.is_big_endian && format != "binary_little_endian") {
    refuse_line(line, in_quotes(format) + " is not a PLY format");
  }
}

Element read_element(std::string_view words, std::size_t line) {
  static const Names<Kind> kinds{{"vertex", Kind::vertices}, {"vertices", Kind::vertices},
                                 {"face", Kind::faces},      {"faces", Kind::faces},
                                 {"polygon", Kind::faces},   {"triangle", Kind::faces},
                                 {"tristrips", Kind::strips}};
  Element element;
  element.name = take_word(words);
  element.kind = named(kinds, element.name, Kind::other);
  element.line = line;
  if (const std::string_view count = take_word(words); !parse_integer(count, element.count)) {
    refuse_line(line, in_quotes(count) + " is not a count");
  }
  return element;
}

void add_property(std::string_view words, std::size_t line, Header& header) {
  if (header.elements.empty()) refuse_line(line, "a property comes before any element");
  Element& element = header.elements.back();
  Property property;
  std::string_view type = take_word(words);
  if (lower_case(type) == "list") {
    property.count_type = type_named(take_word(words), line);
    type = take_word(words);
  }
  property.type = type_named(type, line);
  const std::string_view name = take_word(words);
  property.role = role_of(name, property.count_type.has_value(), element.kind);
  if (property.role != Role::none && element.find(property.role) != nullptr) {
    // A colour may come as diffuse and as plain.
    if (property.role <= Role::z || property.role == Role::corners) {
      refuse_line(line, in_quotes(name) + " comes twice");
    }
    property.role = Role::none;
  }
  element.properties.push_back(property);
}

void check_element(const Element& element, const Header& header, std::size_t file_bytes) {
  const auto refuse = [&](const std::string& cause) { refuse_line(element.line, cause); };
  const bool has_xyz = element.find(Role::x) != nullptr && element.find(Role::y) != nullptr &&
                       element.find(Role::z) != nullptr;
  if (element.kind == Kind::vertices && !has_xyz) {
    refuse(header.elements.front().name == "chunk"
               ? "compressed Gaussian splats cannot be read; export them as a plain PLY"
               : "the vertices need the properties x, y and z");
  }
  const bool is_surface = element.kind == Kind::faces || element.kind == Kind::strips;
  if (is_surface && element.find(Role::corners) == nullptr) refuse("the faces need a list vertex_indices");

  const std::string claim =
      "the header claims " + std::to_string(element.count) + " of " + in_quotes(element.name);
  const std::uint64_t limit = is_surface ? kMaxFileTriangles : kMaxFileVertices;
  if (element.count > limit) refuse(claim + ", which are too many: the limit is " + std::to_string(limit));
  std::size_t least_bytes = 0;
  for (const Property& property : element.properties) {
    least_bytes += header.is_text ? 1 : scalar_bytes(property.count_type.value_or(property.type));
  }
  if (element.count * least_bytes > file_bytes - header.bytes) {
    refuse("it is truncated: " + claim + ", but only " + std::to_string(file_bytes - header.bytes) +
           " bytes follow");
  }
}

void check_elements(Header& header, std::size_t file_bytes) {
  std::erase_if(header.elements, [](const Element& element) {
    return element.count == 0 || (element.kind == Kind::other && element.properties.empty());
  });
  for (const Element& element : header.elements) {
    check_element(element, header, file_bytes);
    if (element.kind != Kind::vertices) continue;
    if (header.vertex_count != 0) refuse_line(element.line, "there is a second element of vertices");
    header.vertex_count = element.count;
  }
  if (header.vertex_count == 0) throw Error("it has no vertices");
}

}  // namespace

const Property* Element::find(Role role) const {
  const auto found = std::ranges::find(properties, role, &Property::role);
  return found == properties.end() ? nullptr : &*found;
}

Header parse_header(std::string_view file) {
  Header header;
  bool has_format = false;
  Lines lines(file);
  for (std::string keyword; keyword != "end_header";) {
    if (lines.is_done()) refuse_line(lines.number(), "it is truncated: the header has no end_header");
    std::string_view words = lines.take();
    keyword = lower_case(take_word(words));
    if (keyword == "format") {
      read_format(words, lines.number(), header);
      has_format = true;
    } else if (keyword == "element") {
      header.elements.push_back(read_element(words, lines.number()));
    } else if (keyword == "property") {
      add_property(words, lines.number(), header);
    } else if (keyword == "comment") {
      if (lower_case(take_word(words)) == "texturefile") header.images.emplace_back(trimmed(words));
    } else if (!header.elements.empty() && !keyword.empty() && keyword != "end_header" &&
               keyword != "obj_info" && !keyword.starts_with("comment")) {
      // Free text before the elements is skipped. Among them, it may be a mistyped element.
      refuse_line(lines.number(), in_quotes(keyword) + " is not a line of a PLY header");
    }
  }
  if (!has_format) refuse_line(lines.number(), "the header names no format");
  header.lines = lines.number();
  header.bytes = file.size() - lines.rest().size();
  // Where lines end with CR alone, what looks like more of the ending is data.
  const std::size_t first_end = file.find_first_of("\r\n");
  if (file[first_end] == '\r' && file.substr(first_end + 1).find_first_of("\r\n") != 0) {
    header.bytes = file.find_last_not_of("\r\n", header.bytes - 1) + 2;
    header.bytes = std::min(header.bytes, file.size());
  }
  check_elements(header, file.size());
  return header;
}

}  // namespace voxhood::detail::ply
