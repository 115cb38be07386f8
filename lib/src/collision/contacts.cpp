#include "collision/batch.hpp"
#include "collision/contact_rows.hpp"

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

}  // namespace

std::vector<std::vector<Contact>> find_contacts(const Grid& grid, const ShapeSpan& shapes, double margin,
                                                const InstanceFilter& filter, Stream stream) {
  detail::check_margin(margin);
  detail::require_not_overflowed(grid, stream);
  detail::check_filter(grid, filter);
  const detail::Context context = detail::context_of(grid, stream);
  std::vector<Contact> all;
  std::vector<std::size_t> starts{0};
  std::visit(
      [&](auto typed) {
        const detail::Staged local(context, typed, "the array of queries");
        detail::collect_rows(
            context, typed.size(), all, starts,
            [&](std::size_t first, std::span<std::uint32_t> counts, std::span<Contact> rows) {
              find_contacts_async(grid, local.get().subspan(first, counts.size()), margin, counts, rows,
                                  filter, stream);
            });
      },
      shapes);

  std::vector<std::vector<Contact>> contacts(starts.size() - 1);
  for (std::size_t shape = 0; shape < contacts.size(); ++shape) {
    contacts[shape].assign(all.data() + starts[shape], all.data() + starts[shape + 1]);
  }
  return contacts;
}

void find_contacts_async(const Grid& grid, const ShapeSpan& shapes, double margin,
                         std::span<std::uint32_t> counts, std::span<Contact> contacts,
                         const InstanceFilter& filter, Stream stream) {
  detail::check_margin(margin);
  const std::uint32_t row =
      detail::contact_row_length(detail::context_of(grid, stream), contacts, detail::size_of(shapes));
  detail::Batch{&grid, filter, stream}.enqueue(shapes, counts, FindContacts{margin, contacts.data(), row});
}

}  // namespace voxhood
