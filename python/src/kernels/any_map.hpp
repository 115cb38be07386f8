// A Map whose types are chosen at run time.
#pragma once

#include <cstdint>
#include <memory>

#include "arrays/batch.hpp"
#include "voxhood/map_settings.hpp"

namespace voxhood::python {

enum class MapReduction : std::uint8_t { replace, sum, min, max };

struct MapTypes {
  bool has_voxel_keys;  ///< Otherwise they are int64.
  ScalarType value;     ///< int32, int64, float32 or float64.
  MapReduction reduction;
};

/// A batch's first column holds keys, and its second one any values.
class AnyMap {
 public:
  /// Throws if the values' type is not one of those above.
  static std::unique_ptr<AnyMap> make(const Call& call, const MapTypes& types, MemoryResource& memory);

  AnyMap() = default;
  AnyMap(const AnyMap&) = delete;
  AnyMap& operator=(const AnyMap&) = delete;
  virtual ~AnyMap() = default;

  virtual void build(const Call& call, const Batch& pairs, bool waits) = 0;
  virtual void insert(const Call& call, const Batch& pairs, bool waits) = 0;
  virtual void erase(const Call& call, const Batch& keys) = 0;
  virtual void reserve(const Call& call, std::size_t capacity) = 0;

  /// `missing` points to a value on the host.
  virtual void add_values_of(const Call& call, const Batch& keys, const void* missing) const = 0;
  virtual void add_whether_held(const Call& call, const Batch& keys) const = 0;
  virtual void add_entries(const Call& call) const = 0;

  [[nodiscard]] virtual MapStatus status(const Call& call) const = 0;
  [[nodiscard]] virtual std::size_t capacity() const = 0;
};

}  // namespace voxhood::python
