#include "io/gltf/document.hpp"

#include <utility>

#include "io/bytes.hpp"
#include "io/gltf/meshopt.hpp"
#include "io/gltf/uri.hpp"
#include "io/limits.hpp"
#include "io/path_names.hpp"
#include "io/text.hpp"

namespace voxhood::detail::gltf {
namespace {

struct Chunks {
  std::string_view json;
  std::string_view binary;
};

Chunks chunks_of(std::string_view file) {
  if (!file.starts_with("glTF")) return {file, {}};
  if (file.size() < 12) refuse_offset(file.size(), "it is truncated within the header");
  if (const auto version = value_at<std::uint32_t>(file, 4); version != 2) {
    refuse_offset(4, "it is of version " + std::to_string(version) + "; only glTF 2 can be read");
  }
  const std::size_t length = value_at<std::uint32_t>(file, 8);
  if (length > file.size()) {
    refuse_offset(file.size(), "it is truncated: the header claims " + std::to_string(length) + " bytes");
  }
  Chunks chunks;
  for (std::size_t offset = 12; offset + 8 <= length;) {
    const std::size_t bytes = value_at<std::uint32_t>(file, offset);
    if (bytes > length - offset - 8) refuse_offset(offset, "a chunk runs past the end of the file");
    const std::string_view type = file.substr(offset + 4, 4);
    if (type == "JSON") chunks.json = file.substr(offset + 8, bytes);
    if (type.starts_with("BIN")) chunks.binary = file.substr(offset + 8, bytes);
    offset += 8 + bytes;
  }
  if (chunks.json.empty()) refuse_offset(12, "it has no chunk of JSON");
  return chunks;
}

std::string load_buffer(const std::string& uri, const std::filesystem::path& folder) {
  if (is_data_uri(uri)) return bytes_of_data_uri(uri);
  for (const std::string& name : file_names_of(uri)) {
    std::error_code is_absent;
    const std::filesystem::path path = folder / path_named(name);
    if (std::filesystem::is_regular_file(path, is_absent)) return read_bytes(path);
  }
  throw Error("there is no file " + name_in_quotes(uri) + " beside it");
}

/// The object of either meshopt extension in a buffer or a buffer view; empty if it has none.
const Json& meshopt_of(const Json& element) {
  const Json& extensions = part_of(element, "/extensions");
  return extensions.empty() ? extensions : extensions.front();
}

}  // namespace

const Json& part_of(const Json& object, const std::string& pointer) {
  static const Json nothing = Json::object();
  const Json::json_pointer place(pointer);
  return object.contains(place) ? object[place] : nothing;
}

std::string place_of(const std::string& list, std::ptrdiff_t number) {
  return list + "[" + std::to_string(number) + "]";
}

void refuse(const std::string& list, std::ptrdiff_t number, const std::string& cause) {
  throw Error(place_of(list, number) + ": " + cause);
}

Document::Document(std::string_view file, const std::filesystem::path& folder) {
  const Chunks chunks = chunks_of(file);
  written = parse_json(chunks.json);
  geometry = clean_geometry(written);
  load_buffers(chunks.binary, folder);
  // Their data URIs may be most of the file.
  written.erase("buffers");
  geometry.erase("buffers");
  load_model();
}

std::string_view Document::view_bytes(int number) const {
  if (const auto found = decoded_views_.find(number); found != decoded_views_.end()) return found->second;
  const tinygltf::BufferView& view = at(model.bufferViews, number);
  try {
    // A compressed view's own buffer is a fallback, which mostly has no data.
    if (at(buffers_, view.buffer).empty()) {
      if (const Json& meshopt = meshopt_of(at(geometry.at("bufferViews"), number)); !meshopt.empty()) {
        const std::string_view compressed =
            slice(meshopt.at("buffer").get<int>(), meshopt.value("byteOffset", std::size_t{0}),
                  meshopt.at("byteLength").get<std::size_t>());
        return decoded_views_[number] = keep(decode_meshopt(compressed, meshopt));
      }
    }
    return slice(view.buffer, view.byteOffset, view.byteLength);
  } catch (const Error& error) {
    refuse("bufferViews", number, error.what());
  }
}

int Document::add_accessor(tinygltf::Accessor accessor, std::string bytes) {
  accessor.bufferView = static_cast<int>(model.bufferViews.size());
  accessor.byteOffset = 0;
  model.bufferViews.emplace_back();
  decoded_views_[accessor.bufferView] = keep(std::move(bytes));
  model.accessors.push_back(std::move(accessor));
  return static_cast<int>(model.accessors.size() - 1);
}

void Document::load_buffers(std::string_view binary_chunk, const std::filesystem::path& folder) {
  stored_bytes_ = binary_chunk.size();
  for (const Json& buffer : part_of(geometry, "/buffers")) {
    const std::string uri = buffer.value("uri", "");
    const auto length = buffer.at("byteLength").get<std::size_t>();
    const bool is_fallback = meshopt_of(buffer).value("fallback", false);
    std::string_view bytes = buffers_.empty() && !is_fallback ? binary_chunk : "";
    try {
      if (!uri.empty()) bytes = keep(load_buffer(uri, folder));
      // A buffer without data is a placeholder for compressed data, and may not be needed.
      if (bytes.size() < length && (!uri.empty() || !bytes.empty())) {
        throw Error("it is truncated: expected " + std::to_string(length) + " bytes, not " +
                    std::to_string(bytes.size()));
      }
    } catch (const Error& error) {
      if (!is_fallback) refuse("buffers", std::ssize(buffers_), error.what());
      bytes = "";
    }
    buffers_.push_back(bytes.substr(0, length));
  }
}

void Document::load_model() {
  // tinygltf refuses indices without a buffer view, which sparse and Draco ones are, and may try to decode
  // Draco.
  Json plain = geometry;
  for (Json& mesh : plain["meshes"]) {
    for (Json& primitive : mesh["primitives"]) {
      primitive["extras"] = primitive.value("indices", -1);
      primitive.erase("indices");
      primitive.erase("extensions");
    }
  }
  const std::string text = plain.dump();
  if (text.size() > UINT32_MAX) throw Error("its JSON is past the limit of 4 GiB");
  std::string errors;
  std::string warnings;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &errors, &warnings, text.data(),
                                                static_cast<unsigned int>(text.size()), "")) {
    throw Error(errors.substr(0, errors.find('\n')));
  }
  for (tinygltf::Mesh& mesh : model.meshes) {
    for (tinygltf::Primitive& primitive : mesh.primitives) {
      primitive.indices = primitive.extras.GetNumberAsInt();
    }
  }
}

std::string_view Document::slice(int buffer, std::size_t offset, std::size_t length) const {
  const std::string_view bytes = at(buffers_, buffer);
  if (offset + length > bytes.size()) throw Error("it runs past the end of its buffer");
  return bytes.substr(offset, length);
}

std::string_view Document::keep(std::string bytes) const {
  check_limit(stored_bytes_ += bytes.size(), kMaxFileBytes, "bytes of buffers, once decoded,");
  return own_bytes_.emplace_back(std::move(bytes));
}

}  // namespace voxhood::detail::gltf
