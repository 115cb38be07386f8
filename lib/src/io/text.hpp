// Lines, words and numbers of the text formats. Nothing here depends on the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace voxhood::detail {

[[noreturn]] void refuse_line(std::size_t line, const std::string& cause);

/// For a message: cut short, and without control codes.
std::string in_quotes(std::string_view word);

/// For a message: the whole name of a file or a material, in whatever script.
std::string name_in_quotes(std::string_view name);

/// As in "1 point" and "2 points".
std::string counted(std::uint64_t count, std::string_view noun);

/// Splits text into lines, which end with CR, LF or both.
class Lines {
 public:
  explicit Lines(std::string_view text, std::size_t lines_before = 0) : rest_(text), number_(lines_before) {}

  [[nodiscard]] bool is_done() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// Of the line that was taken last, from 1.
  [[nodiscard]] std::size_t number() const { return number_; }

  /// Without its ending.
  std::string_view take();

 private:
  std::string_view rest_;
  std::size_t number_;
};

constexpr bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Up to a `#`, unless that is part of a number such as 1.#INF.
std::string_view without_comment(std::string_view line);

/// Takes the first word off a line; empty if there is none.
inline std::string_view take_word(std::string_view& line) {
  const std::string_view::iterator first = std::ranges::find_if_not(line, is_space);
  const std::string_view::iterator end = std::find_if(first, line.end(), is_space);
  line = {end, line.end()};
  return {first, end};
}

template <class Integer>
bool parse_integer(std::string_view word, Integer& integer) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto [end, error] =
      std::from_chars(std::to_address(word.begin()), std::to_address(word.end()), integer);
  return error == std::errc{} && end == std::to_address(word.end());
}

/// Correctly rounded, with a decimal point or a decimal comma. It may be infinite, or NaN.
std::optional<double> number_in(std::string_view word);

/// Reads one file's numbers. A file may use decimal points or decimal commas, but not both, since the commas
/// would then mean something else.
class Decimals {
 public:
  /// It may be infinite, or NaN.
  double any(std::string_view word, std::size_t line);
  double finite(std::string_view word, std::size_t line);

 private:
  bool has_points_ = false;
  bool has_commas_ = false;
};

[[noreturn]] void refuse_number(std::string_view word, std::size_t line);

/// Appends the shortest text that reads back as this number.
template <class Number>
void append_number(Number number, std::string& text) {
  char digits[32];
  text.append(digits, std::to_chars(std::begin(digits), std::end(digits), number).ptr);
}

}  // namespace voxhood::detail
