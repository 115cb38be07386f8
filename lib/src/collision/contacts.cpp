#include <algorithm>

#include "collision/batch.hpp"

namespace voxhood {
namespace {

struct FindContacts {
  double margin;
  Contact* contacts;
  std::uint32_t row;

  template <class Shape>
  VOXHOOD_HD std::uint32_t operator()(const GridView& grid, const Shape& query, const InstanceFilter& filter,
                                      std::size_t index) const {
    return find_contacts(grid, query, margin, contacts + index * row, row, filter);
  }
};

void check_margin(double margin) {
  if (margin < 0 || !std::isfinite(margin)) {
    throw Error("the margin is " + std::to_string(margin) + "; it must be finite and not negative");
  }
}

}  // namespace

std::vector<std::vector<Contact>> find_contacts(const Grid& grid, const ShapeSpan& shapes, double margin,
                                                const InstanceFilter& filter, Stream stream) {
  check_margin(margin);
  const detail::Context context = detail::context_of(grid, stream);
  const detail::Batch batch{&grid, filter, stream};
  const std::vector<std::uint32_t> counts =
      batch.answer<std::uint32_t>(shapes, FindContacts{margin, nullptr, 0});
  const std::uint32_t row = counts.empty() ? 0 : std::min(std::ranges::max(counts), kMaxContacts);
  Buffer<Contact> rows(std::vector<Contact>(counts.size() * row), grid.memory(), stream);
  std::ignore = batch.answer<std::uint32_t>(shapes, FindContacts{margin, rows.data(), row});

  const std::vector<Contact> all = rows.download(stream);
  std::vector<std::vector<Contact>> contacts;
  contacts.reserve(counts.size());
  for (const std::uint32_t count : counts) {
    const std::span own = std::span(all).subspan(contacts.size() * row, std::min(count, row));
    contacts.emplace_back(own.begin(), own.end());
  }
  return contacts;
}

void find_contacts_async(const Grid& grid, const ShapeSpan& shapes, double margin,
                         std::span<std::uint32_t> counts, std::span<Contact> contacts,
                         const InstanceFilter& filter, Stream stream) {
  check_margin(margin);
  const std::size_t row =
      detail::row_length(detail::context_of(grid, stream), contacts, detail::size_of(shapes), "contacts");
  if (row > kMaxContacts) {
    throw Error("a row of " + std::to_string(row) + " contacts is past the limit of " +
                std::to_string(kMaxContacts));
  }
  detail::Batch{&grid, filter, stream}.enqueue(
      shapes, counts, FindContacts{margin, contacts.data(), static_cast<std::uint32_t>(row)});
}

}  // namespace voxhood
