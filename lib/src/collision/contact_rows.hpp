// The rows that batches of contacts are written to. For portable sources.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "grid/lookup_batch.hpp"
#include "voxhood/contact.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {

inline void check_margin(double margin) {
  if (margin < 0 || !std::isfinite(margin)) {
    throw Error("the margin is " + std::to_string(margin) + "; it must be finite and not negative");
  }
}

/// The length of each query's row. Throws as row_length does, and if a row is too long.
template <class AnyContact>
std::uint32_t contact_row_length(const Context& context, std::span<AnyContact> rows, std::size_t queries) {
  const std::size_t row = row_length(context, rows, queries, "contacts");
  if (row > kMaxContacts) {
    throw Error("a row of " + std::to_string(row) + " contacts is past the limit of " +
                std::to_string(kMaxContacts));
  }
  return static_cast<std::uint32_t>(row);
}

template <class AnyContact>
struct PackRowsStep {
  const AnyContact* rows;
  const std::uint32_t* starts;
  AnyContact* packed;

  VOXHOOD_HD void operator()(std::size_t query) const {
    const AnyContact* row = rows + query * kMaxContacts;
    for (std::uint32_t place = starts[query]; place < starts[query + 1]; ++place) packed[place] = *row++;
  }
};

/// The blocking form of enqueue(first query, counts, rows), which it calls for one share of the queries at a
/// time. Appends all contacts, and where each query's end.
template <class AnyContact, class Enqueue>
void collect_rows(const Context& context, std::size_t queries, std::vector<AnyContact>& contacts,
                  std::vector<std::size_t>& ends, Enqueue enqueue) {
  // Enough to fill a GPU, or a CPU's cores.
  const std::size_t share =
      std::min<std::size_t>(queries, context.backend() == Backend::cpu ? 1 << 14 : 1 << 16);
  Buffer<AnyContact> rows = make_buffer<AnyContact>(context, share * kMaxContacts);
  Buffer<std::uint32_t> numbers = make_buffer<std::uint32_t>(context, share + 1);
  Buffer<AnyContact> packed;
  for (std::size_t first = 0; first < queries; first += share) {
    const std::size_t count = std::min(share, queries - first);
    enqueue(first, std::span(numbers).first(count), std::span(rows).first(count * kMaxContacts));
    std::vector<std::uint32_t> starts{0};
    for (const std::uint32_t found : download(context, numbers.data(), count)) {
      starts.push_back(starts.back() + std::min(found, kMaxContacts));
      ends.push_back(contacts.size() + starts.back());
    }
    numbers.upload(starts, context.stream());
    grow(context, packed, starts.back());
    for_each(context, count, PackRowsStep<AnyContact>{rows.data(), numbers.data(), packed.data()});
    contacts.resize(ends.back());
    context.copy_and_wait(contacts.data() + (ends.back() - starts.back()), packed.data(),
                          starts.back() * sizeof(AnyContact));
  }
}

}  // namespace voxhood::detail
