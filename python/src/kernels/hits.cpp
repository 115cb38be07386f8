#include "kernels/hits.hpp"

#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::python {
namespace {

struct GridHitStep {
  const Hit* hits;
  DoubleColumns columns;
  Int3* voxels;

  VOXHOOD_HD void operator()(std::size_t index) const {
    columns.put(index, hits[index]);
    voxels[index] = hits[index].voxel;
  }
};

struct FieldHitStep {
  const FieldHit* hits;
  FloatColumns columns;

  VOXHOOD_HD void operator()(std::size_t index) const { columns.put(index, hits[index]); }
};

template <class AnyContact, class Columns>
struct ContactStep {
  const AnyContact* contacts;
  const std::uint32_t* counts;
  std::size_t row_length;
  Columns columns;

  VOXHOOD_HD void operator()(std::size_t index) const {
    if (counts != nullptr && index % row_length >= counts[index / row_length]) {
      columns.put_miss(index);
    } else {
      columns.put(index, contacts[index].separation, contacts[index].point, contacts[index].normal);
    }
  }
};

template <class Columns, class AnyContact>
void add_rows(const Call& call, const Shape& shape, std::span<const AnyContact> contacts,
              std::span<const std::uint32_t> counts) {
  const std::size_t row_length = counts.empty() ? 1 : contacts.size() / counts.size();
  detail::for_each(
      call.context(), contacts.size(),
      ContactStep<AnyContact, Columns>{contacts.data(), counts.data(), row_length, {call, shape}});
}

}  // namespace

void add_hits(const Call& call, const Shape& shape, std::span<const Hit> hits) {
  detail::for_each(call.context(), hits.size(),
                   GridHitStep{hits.data(), {call, shape}, call.result<Int3>(shape).data()});
}

void add_hits(const Call& call, const Shape& shape, std::span<const FieldHit> hits) {
  detail::for_each(call.context(), hits.size(), FieldHitStep{hits.data(), {call, shape}});
}

void add_contacts(const Call& call, const Shape& shape, std::span<const Contact> contacts,
                  std::span<const std::uint32_t> counts) {
  add_rows<DoubleColumns>(call, shape, contacts, counts);
}

void add_contacts(const Call& call, const Shape& shape, std::span<const FieldContact> contacts,
                  std::span<const std::uint32_t> counts) {
  add_rows<FloatColumns>(call, shape, contacts, counts);
}

}  // namespace voxhood::python
