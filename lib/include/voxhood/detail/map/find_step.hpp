#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/lookup.hpp"

namespace voxhood::detail {

/// Throws unless an array of a batch has an element for each key, in memory that the back end can access.
template <class T>
void check_batch_array(const Context& context, std::span<T> array, std::size_t keys, const char* name) {
  if (array.size() < keys) {
    throw Error(std::string(name) + " has " + std::to_string(array.size()) + " elements for " +
                std::to_string(keys) + " keys");
  }
  if (keys > 0) context.require_reachable(array.data(), name);
}

template <class Key, class Value>
void check_pairs(const Context& context, std::span<const Key> keys, std::span<const Value> values,
                 std::span<std::uint8_t> rejected = {}) {
  if (values.size() != keys.size()) {
    throw Error("there are " + std::to_string(values.size()) + " values for " + std::to_string(keys.size()) +
                " keys");
  }
  check_batch_array(context, keys, keys.size(), "the array of keys");
  check_batch_array(context, values, keys.size(), "the array of values");
  if (!rejected.empty()) check_batch_array(context, rejected, keys.size(), "the array of rejections");
}

template <class Key, class Answer>
void check_lookups(const Context& context, std::span<const Key> keys, std::span<Answer> answers) {
  check_batch_array(context, keys, keys.size(), "the array of keys");
  check_batch_array(context, answers, keys.size(), "the array of answers");
}

/// A batch of lookups on any view with `find`. Keys and answers are streamed, which leaves the caches to the
/// table.
template <class View, class Key, class Answer, class AnswerOf>
struct FindStep {
  View view;
  const Key* keys;
  Answer* answers;
  AnswerOf answer_of;

  VOXHOOD_HD void operator()(std::size_t index) const {
    answer(index, view.find(load_constant<Caching::once>(keys + index)));
  }

  template <class Found>
  VOXHOOD_HD void answer(std::size_t index, const Found& lookup) const {
    store_once(answers + index, static_cast<Answer>(answer_of(lookup)));
  }
};

inline namespace VOXHOOD_COMPILED {

template <class View, class Key, class Answer, class AnswerOf>
void find_each(const Context& context, const View& view, std::span<const Key> keys, std::span<Answer> answers,
               AnswerOf answer_of) {
  check_lookups(context, keys, answers);
  for_each(context, keys.size(),
           FindStep<View, Key, Answer, AnswerOf>{view, keys.data(), answers.data(), answer_of});
}

}  // namespace VOXHOOD_COMPILED

template <class Value>
struct ValueOr {
  Value missing;

  VOXHOOD_HD Value operator()(const Lookup<Value>& lookup) const {
    return lookup.found ? lookup.value : missing;
  }
};

/// Both answers of a lookup, without padding.
template <class Value>
struct FoundValue {
  Value value;
  std::conditional_t<sizeof(Value) == 8, std::uint64_t, std::uint32_t> found;
};

struct FoundValueOf {
  template <class Value>
  VOXHOOD_HD FoundValue<Value> operator()(const Lookup<Value>& lookup) const {
    return {lookup.value, lookup.found ? 1U : 0U};
  }
};

struct WasFound {
  template <class Value>
  VOXHOOD_HD bool operator()(const Lookup<Value>& lookup) const {
    return lookup.found;
  }
};

}  // namespace voxhood::detail
