#include "io/gltf/meshopt.hpp"

#include "io/limits.hpp"
#include "io/text.hpp"

#ifdef VOXHOOD_WITH_MESHOPT
#include <meshoptimizer.h>

namespace voxhood::detail::gltf {
namespace {

/// No stream expands further: one byte of zeros stands for 256 elements of four bytes.
constexpr std::size_t kMaxMeshoptRatio = 1024;

using MeshoptCodec = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
using MeshoptFilter = void (*)(void*, std::size_t, std::size_t);

[[noreturn]] void refuse_old_meshopt(const std::string& what, const std::string& version) {
  throw Error(
      what + " needs meshoptimizer " + version +
      " or later (libmeshoptimizer-dev), and this build of voxhood has an older one; export the file with "
      "EXT_meshopt_compression, or uncompressed");
}

// The library only asserts what these two check.
MeshoptCodec codec_of(const std::string& mode, std::size_t count, std::size_t stride) {
  const bool fits_index = stride == 2 || stride == 4;
  if (mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256) {
    return meshopt_decodeVertexBuffer;
  }
  if (mode == "TRIANGLES" && fits_index && count % 3 == 0) return meshopt_decodeIndexBuffer;
  if (mode == "INDICES" && fits_index) return meshopt_decodeIndexSequence;
  throw Error("meshopt has no mode " + in_quotes(mode) + " for " + std::to_string(count) + " elements of " +
              std::to_string(stride) + " bytes");
}

MeshoptFilter filter_of(const std::string& name, std::size_t stride) {
  const bool has_four_parts = stride == 4 || stride == 8;
  if (name == "NONE") return nullptr;
  if (name == "OCTAHEDRAL" && has_four_parts) return meshopt_decodeFilterOct;
  if (name == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
  if (name == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
  if (name == "COLOR" && has_four_parts) {
#if MESHOPTIMIZER_VERSION >= 250
    return meshopt_decodeFilterColor;
#else
    refuse_old_meshopt("the filter COLOR", "0.25");
#endif
  }
  throw Error("meshopt has no filter " + in_quotes(name) + " for elements of " + std::to_string(stride) +
              " bytes");
}

}  // namespace

std::string decode_meshopt(std::string_view compressed, const Json& extension) {
  const auto count = extension.at("count").get<std::size_t>();
  const auto stride = extension.at("byteStride").get<std::size_t>();
  const MeshoptCodec codec = codec_of(extension.at("mode").get<std::string>(), count, stride);
  const MeshoptFilter filter = filter_of(extension.value("filter", "NONE"), stride);
  if (MESHOPTIMIZER_VERSION < 230 && compressed.starts_with('\xa1')) {
    refuse_old_meshopt("version 1 of meshopt's vertex format", "0.23");
  }
  if (count * stride > kMaxMeshoptRatio * compressed.size()) {
    throw Error("its " + std::to_string(compressed.size()) + " bytes of meshopt data cannot hold " +
                std::to_string(count) + " elements");
  }
  check_limit(count * stride, kMaxFileBytes, "decoded bytes");
  std::string bytes(count * stride, '\0');
  if (codec(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(compressed.data()),
            compressed.size()) != 0) {
    throw Error("its meshopt data is damaged");
  }
  if (filter != nullptr) filter(bytes.data(), count, stride);
  return bytes;
}

}  // namespace voxhood::detail::gltf

#else

namespace voxhood::detail::gltf {

std::string decode_meshopt(std::string_view /*compressed*/, const Json& /*extension*/) {
  throw Error(
      "it has meshopt compression, which this build of voxhood cannot read; install meshoptimizer "
      "(libmeshoptimizer-dev) and build it again, or export the file uncompressed");
}

}  // namespace voxhood::detail::gltf

#endif
