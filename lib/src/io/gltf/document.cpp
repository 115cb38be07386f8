#include "io/gltf/document.hpp"

#include "io/bytes.hpp"
#include "io/gltf/schema.hpp"
#include "io/text.hpp"
#include "voxhood/error.hpp"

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

std::string unescaped(std::string_view uri) {
  std::string name;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned char code = 0;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                           std::from_chars(&uri[at + 1], &uri[at + 2] + 1, code, 16).ptr == &uri[at + 2] + 1;
    name += is_escape ? static_cast<char>(code) : uri[at];
    if (is_escape) at += 2;
  }
  std::ranges::replace(name, '\\', '/');
  return name;
}

/// Replaces tinygltf's loader, which would also search the current folder and demands the exact size.
std::string load_buffer(const std::string& uri, const std::filesystem::path& folder) {
  if (uri.starts_with("data:")) {
    const std::size_t start = uri.find(";base64,");
    std::vector<unsigned char> bytes;
    std::string type;
    if (start == std::string::npos ||
        !tinygltf::DecodeDataURI(&bytes, type, "data:application/octet-stream" + uri.substr(start), 0,
                                 false)) {
      throw Error("its data is not base64");
    }
    return {bytes.begin(), bytes.end()};
  }
  for (const std::string& name : {unescaped(uri), uri}) {
    std::error_code is_absent;
    if (std::filesystem::is_regular_file(folder / name, is_absent)) return read_bytes(folder / name);
  }
  throw Error("there is no file " + in_quotes(uri) + " beside it");
}

}  // namespace

void refuse(const std::string& list, std::ptrdiff_t number, const std::string& cause) {
  throw Error(list + "[" + std::to_string(number) + "]: " + cause);
}

Document::Document(std::string_view file, const std::filesystem::path& folder) {
  const Chunks chunks = chunks_of(file);
  const CleanJson clean = clean_json(chunks.json);
  for (const auto& [uri, bytes] : clean.buffers) {
    std::string_view buffer = buffers.empty() ? chunks.binary : "";
    try {
      if (!uri.empty()) buffer = own_buffers_.emplace_back(load_buffer(uri, folder));
    } catch (const Error& error) {
      refuse("buffers", std::ssize(buffers), error.what());
    }
    // A buffer without data is a placeholder for compressed data, and may not be needed.
    if (buffer.size() < bytes && (!uri.empty() || !buffer.empty())) {
      refuse("buffers", std::ssize(buffers),
             "it is truncated: expected " + std::to_string(bytes) + " bytes, not " +
                 std::to_string(buffer.size()));
    }
    buffers.push_back(buffer.substr(0, bytes));
  }
  std::string errors;
  std::string warnings;
  if (clean.text.size() > UINT32_MAX) throw Error("its JSON is past the limit of 4 GiB");
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &errors, &warnings, clean.text.data(),
                                                static_cast<unsigned int>(clean.text.size()), "")) {
    throw Error(errors.substr(0, errors.find('\n')));
  }
}

}  // namespace voxhood::detail::gltf
