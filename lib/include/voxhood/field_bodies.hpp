// Contacts between rigid bodies that are distance fields, for many pairs in one batch. field_collision.hpp
// has the query for one pair, and says what the contacts mean.
#pragma once

#include <cstdint>
#include <span>

#include "voxhood/buffer.hpp"
#include "voxhood/distance_field.hpp"
#include "voxhood/field_contact.hpp"
#include "voxhood/transform.hpp"

namespace voxhood {
namespace detail {
struct FieldListAccess;
}

/// The fields that bodies are made of, listed in their back end's memory. Move-only.
///
/// It holds views, so it sees every later rebuild, and is valid until one of the fields grows, is assigned to
/// or is destroyed.
class FieldList {
 public:
  /// Throws if there is no field, if they are not all on one device, or if the last build of one overflowed.
  /// Waits for the stream.
  explicit FieldList(std::span<const DistanceField> fields, Stream stream = nullptr);
  explicit FieldList(std::span<const DistanceField* const> fields, Stream stream = nullptr);

 private:
  friend struct detail::FieldListAccess;

  detail::Place place_;
  Buffer<FieldView> views_;
};

struct FieldBody {
  std::uint32_t field = 0;  ///< A position in the FieldList.
  Transform transform{};    ///< As in a PlacedField.
};

/// Two positions in the list of bodies.
struct BodyPair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
};

/// Throws if a pair or its bodies name a position past the end of a list, or have a transform that is not
/// rigid. Waits for the stream.
FieldContacts find_contacts(const FieldList& fields, std::span<const FieldBody> bodies,
                            std::span<const BodyPair> pairs, double margin = 0, Stream stream = nullptr);

/// `counts` and `contacts` are as for shapes, with a row for each pair. A faulty pair has no contacts.
void find_contacts_async(const FieldList& fields, std::span<const FieldBody> bodies,
                         std::span<const BodyPair> pairs, double margin, std::span<std::uint32_t> counts,
                         std::span<FieldContact> contacts, Stream stream = nullptr);

}  // namespace voxhood
