#include "voxhood/baselines/table.hpp"

#include "baselines/table_builder.hpp"
#include "voxhood/baselines/sorted_array.hpp"
#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/detail/exec/staging.hpp"
#include "voxhood/detail/map/find_step.hpp"
#include "voxhood/detail/map/layout.hpp"

namespace voxhood::baselines {
namespace {

template <class Value>
class SortedBuilder final : public detail::TableBuilder<Value> {
 public:
  SortedBuilder(Search search, MemoryResource& memory) : array_(search, memory) {}

  void build(const detail::Context& context, std::span<const std::uint32_t> keys,
             std::span<const Value> values) override {
    array_.build(keys, values, context.stream());
  }

  [[nodiscard]] AnyView<Value> view() const override { return array_.view(); }
  [[nodiscard]] std::size_t bytes() const override { return array_.bytes(); }

 private:
  SortedArray<Value> array_;
};

template <class Value>
detail::OwnedBuilder<Value> builder_for(const TableSettings& settings, MemoryResource& memory,
                                        Stream stream) {
  const Method method = settings.method;
  detail::check_load_factor(settings.load_factor);
  switch (method) {
    case Method::robin_hood:
      return detail::robin_hood_builder<Value>(settings.load_factor, memory, stream);
    case Method::perfect:
    case Method::perfect_compact:
      return detail::perfect_hash_builder<Value>(settings);
    case Method::cuckoo:
      return detail::cuckoo_hash_builder<Value>();
    case Method::bisection:
    case Method::css_tree:
      return std::make_unique<SortedBuilder<Value>>(
          method == Method::bisection ? Search::bisection : Search::css_tree, memory);
    case Method::linear_probing:
    case Method::double_hashing:
      return detail::probing_hash_builder<Value>(method == Method::linear_probing, settings.load_factor);
  }
  throw Error("the method is none of kMethods");
}

struct ReadsOf {
  template <class Value>
  VOXHOOD_HD std::uint32_t operator()(const Lookup<Value>& lookup) const {
    return lookup.reads;
  }
};

template <class Value, class Answer, class AnswerOf>
void find_all(const Table<Value>& table, std::span<const std::uint32_t> keys, std::span<Answer> answers,
              AnswerOf answer_of, Stream stream) {
  const detail::Context context = context_of(table, stream);
  const auto run = [&](const auto& view) { detail::find_each(context, view, keys, answers, answer_of); };
  std::visit(run, table.view());
}

}  // namespace

std::string_view name_of(Method method) {
  constexpr std::array<std::string_view, kMethods.size()> kNames{
      "Robin Hood", "perfect hash", "compact perfect hash", "cuckoo hash",
      "bisection",  "CSS-tree",     "linear probing",       "double hashing"};
  return kNames.at(static_cast<std::size_t>(method));
}

template <class Value>
Table<Value>::Table(const TableSettings& settings, Stream stream)
    : method_(settings.method),
      place_(detail::place_for(settings.backend, settings.memory)),
      builder_(builder_for<Value>(settings, *place_.memory, stream)) {}

template <class Value>
Table<Value>::Table(Table&& other) noexcept = default;
template <class Value>
Table<Value>& Table<Value>::operator=(Table&& other) noexcept = default;
template <class Value>
Table<Value>::~Table() = default;

template <class Value>
detail::TableBuilder<Value>& Table<Value>::builder() const {
  return detail::state_of(builder_, "the table");
}

template <class Value>
void Table<Value>::build(Keys keys, std::span<const Value> values, Stream stream) {
  const detail::Context context = context_of(*this, stream);
  detail::check_key_count(keys.size());
  context.wait_to("build a baseline");
  const detail::Staged local_keys(context, keys, "the array of keys");
  const detail::Staged local_values(context, values, "the array of values");
  detail::check_pairs(context, local_keys.get(), local_values.get());
  try {
    builder().build(context, local_keys.get(), local_values.get());
  } catch (...) {
    builder().build(context, {}, {});
    throw;
  }
}

template <class Value>
AnyView<Value> Table<Value>::view() const {
  return builder().view();
}

template <class Value>
std::size_t Table<Value>::bytes() const {
  return builder().bytes();
}

template <class Value>
void Table<Value>::find_async(Keys keys, std::span<Value> values, Value missing, Stream stream) const {
  find_all(*this, keys, values, detail::ValueOr<Value>{missing}, stream);
}

template <class Value>
void Table<Value>::count_reads_async(Keys keys, std::span<std::uint32_t> reads, Stream stream) const {
  find_all(*this, keys, reads, ReadsOf{}, stream);
}

template class Table<std::uint32_t>;
template class Table<std::uint64_t>;

}  // namespace voxhood::baselines
