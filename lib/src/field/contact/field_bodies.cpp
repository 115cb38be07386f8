#include "voxhood/field_bodies.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "collision/contact_rows.hpp"
#include "exec/for_each_crew.hpp"
#include "field/field_access.hpp"
#include "voxhood/field_collision.hpp"

namespace voxhood {
namespace detail {

struct FieldListAccess {
  static Context context_of(const FieldList& fields, Stream stream) {
    if (fields.views_.size() == 0) refuse_moved_from("the list of fields");
    return {fields.place_, stream};
  }

  static std::span<const FieldView> views(const FieldList& fields) { return fields.views_; }
};

}  // namespace detail
namespace {

using detail::FieldListAccess;

struct BodyPairStep {
  static constexpr std::size_t kTeamsPerChunk = 1;

  const FieldView* fields;
  std::size_t field_count;
  const FieldBody* bodies;
  std::size_t body_count;
  const BodyPair* pairs;
  double margin;
  std::uint32_t* counts;
  FieldContact* rows;
  std::uint32_t row;

  template <class Team>
  VOXHOOD_HD void run(std::size_t index) const {
    const auto exists = [&](std::uint32_t body) {
      return body < body_count && bodies[body].field < field_count;
    };
    const auto placed = [&](std::uint32_t body) {
      return detail::smooth::FieldInWorld{fields + bodies[body].field, {&bodies[body].transform}};
    };
    const BodyPair pair = pairs[index];
    std::uint32_t count = 0;
    if (exists(pair.first) && exists(pair.second)) {
      count = detail::smooth::find_contacts<Team>(placed(pair.first), placed(pair.second), margin,
                                                  rows + index * row, row);
    }
    if (detail::is_leader<Team>()) counts[index] = count;
  }
};

std::vector<const DistanceField*> addresses_of(std::span<const DistanceField> fields) {
  std::vector<const DistanceField*> addresses(fields.size());
  std::ranges::transform(fields, addresses.begin(), [](const DistanceField& field) { return &field; });
  return addresses;
}

void check_pairs(std::size_t fields, const std::vector<FieldBody>& bodies,
                 const std::vector<BodyPair>& pairs) {
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    for (const std::uint32_t body : {pairs[index].first, pairs[index].second}) {
      const auto refuse = [&](const std::string& fault) {
        throw Error("pair " + std::to_string(index) + " has body " + std::to_string(body) + ", " + fault);
      };
      if (body >= bodies.size()) refuse("but the number of bodies is " + std::to_string(bodies.size()));
      if (bodies[body].field >= fields) {
        refuse("whose field is " + std::to_string(bodies[body].field) + ", but the number of fields is " +
               std::to_string(fields));
      }
      if (!detail::is_rigid(bodies[body].transform)) {
        refuse("whose transform is not rigid: it scales or shears, or is not finite");
      }
    }
  }
}

}  // namespace

FieldList::FieldList(std::span<const DistanceField> fields, Stream stream)
    : FieldList(addresses_of(fields), stream) {}

FieldList::FieldList(std::span<const DistanceField* const> fields, Stream stream) {
  if (fields.empty()) throw Error("a list of fields needs at least one field");
  std::vector<FieldView> views;
  for (const DistanceField* field : fields) {
    const std::string name = "field " + std::to_string(views.size());
    if (field == nullptr) throw Error(name + " is null");
    const detail::Place own = detail::context_of(*field, stream).place();
    if (views.empty()) place_ = own;
    if (own.device != place_.device) {
      throw Error(name + " is on " + detail::name_of_device(own.device) + ", but field 0 is on " +
                  detail::name_of_device(place_.device));
    }
    detail::require_not_overflowed(*field, stream);
    views.push_back(field->view());
  }
  views_ = detail::make_buffer<FieldView>({place_, stream}, views.size());
  views_.upload(views, stream);
}

FieldContacts find_contacts(const FieldList& fields, std::span<const FieldBody> bodies,
                            std::span<const BodyPair> pairs, double margin, Stream stream) {
  const detail::Context context = FieldListAccess::context_of(fields, stream);
  detail::check_margin(margin);
  check_pairs(FieldListAccess::views(fields).size(), detail::download(context, bodies.data(), bodies.size()),
              detail::download(context, pairs.data(), pairs.size()));
  const detail::Staged local_bodies(context, bodies, "the array of bodies");
  const detail::Staged local_pairs(context, pairs, "the array of pairs");
  FieldContacts found;
  detail::collect_rows(context, pairs.size(), found.contacts, found.starts,
                       [&](std::size_t first, std::span<std::uint32_t> counts, std::span<FieldContact> rows) {
                         find_contacts_async(fields, local_bodies.get(),
                                             local_pairs.get().subspan(first, counts.size()), margin, counts,
                                             rows, stream);
                       });
  return found;
}

void find_contacts_async(const FieldList& fields, std::span<const FieldBody> bodies,
                         std::span<const BodyPair> pairs, double margin, std::span<std::uint32_t> counts,
                         std::span<FieldContact> contacts, Stream stream) {
  const detail::Context context = FieldListAccess::context_of(fields, stream);
  detail::check_margin(margin);
  detail::check_answer_count(pairs.size(), counts.size());
  if (pairs.empty()) return;
  if (!bodies.empty()) context.require_reachable(bodies.data(), "the array of bodies");
  context.require_reachable(pairs.data(), "the array of pairs");
  context.require_reachable(counts.data(), "the array of answers");
  const std::span<const FieldView> views = FieldListAccess::views(fields);
  detail::for_each_crew(context, pairs.size(),
                        BodyPairStep{views.data(), views.size(), bodies.data(), bodies.size(), pairs.data(),
                                     margin, counts.data(), contacts.data(),
                                     detail::contact_row_length(context, contacts, pairs.size())});
}

}  // namespace voxhood
