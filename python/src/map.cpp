// The hash map.
#include <memory>

#include "bind.hpp"
#include "kernels/any_map.hpp"
#include "owner.hpp"

namespace voxhood::python {
namespace {

struct MapObject : Owner {
  MapObject(const Call& call, const MapTypes& chosen)
      : Owner(call), types(chosen), map(AnyMap::make(call, types, memory())) {}

  [[nodiscard]] Column key_column(const Input& keys) const {
    return {&keys, types.has_voxel_keys ? 3U : 0U, Numbers::integers};
  }

  MapTypes types;
  std::unique_ptr<AnyMap> map;
};

std::unique_ptr<MapObject> make_map(const Call& call, bool has_voxel_keys, ScalarType value,
                                    MapReduction reduction) {
  return std::make_unique<MapObject>(call, MapTypes{has_voxel_keys, value, reduction});
}

template <void (AnyMap::*kWrite)(const Call&, const Batch&, bool)>
void write_pairs(MapObject& self, const Call& call, const Input& keys, const Input& values, bool wait) {
  const Batch pairs(call, {self.key_column(keys), {&values, 0, numbers_in(self.types.value)}});
  const Owner::Writing lock = self.writing(call);
  (*self.map.*kWrite)(call, pairs, call.waits_if(wait));
}

void erase_keys(MapObject& self, const Call& call, const Input& keys) {
  const Owner::Writing lock = self.writing(call);
  self.map->erase(call, Batch(call, {self.key_column(keys)}));
}

void reserve_map(MapObject& self, const Call& call, std::size_t capacity) {
  const Owner::Writing lock = self.writing(call);
  self.map->reserve(call, capacity);
}

/// `missing` is one number on the host, of the values' type.
void find_keys(const MapObject& self, const Call& call, const Input& keys, const Input& missing) {
  const Owner::Reading lock = self.reading(call);
  self.map->add_values_of(call, Batch(call, {self.key_column(keys)}), missing.first);
}

void map_contains(const MapObject& self, const Call& call, const Input& keys) {
  const Owner::Reading lock = self.reading(call);
  self.map->add_whether_held(call, Batch(call, {self.key_column(keys)}));
}

void add_map_entries(const MapObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  self.map->add_entries(call);
}

/// The number of entries, and that of rejected pairs.
std::pair<std::size_t, std::size_t> status_of_map(const MapObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  const MapStatus status = self.map->status(call);
  return {status.size, status.rejected};
}

std::size_t capacity_of_map(const MapObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  return self.map->capacity();
}

}  // namespace

void bind_map(nb::module_& module) {
  nb::enum_<MapReduction>(module, "MapReduction")
      .value("replace", MapReduction::replace)
      .value("sum", MapReduction::sum)
      .value("min", MapReduction::min)
      .value("max", MapReduction::max);
  nb::class_<MapObject> map(module, "Map");
  define_static(map, "make", make_map);
  define(map, "build", write_pairs<&AnyMap::build>);
  define(map, "insert", write_pairs<&AnyMap::insert>);
  define(map, "erase", erase_keys);
  define(map, "reserve", reserve_map);
  define(map, "find", find_keys);
  define(map, "contains", map_contains);
  define(map, "entries", add_map_entries);
  define(map, "status", status_of_map);
  define(map, "capacity", capacity_of_map);
}

}  // namespace voxhood::python
