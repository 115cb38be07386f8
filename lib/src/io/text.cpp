#include "io/text.hpp"

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>

#include "io/encoding.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {
namespace {

bool parse_plain(std::string_view word, double& number) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto [end, error] =
      fast_float::from_chars(std::to_address(word.begin()), std::to_address(word.end()), number);
  if (error == std::errc::invalid_argument || end != std::to_address(word.end())) return false;
  // An underflow counts as zero. An overflow gives infinity too, but is not spelled "inf".
  return !std::isinf(number) || word.find_first_of("fF") != std::string_view::npos;
}

/// Old Windows programs print infinity and NaN as 1.#INF and -1.#IND.
bool is_in_number(std::string_view line, std::size_t hash) {
  return line.substr(0, hash).ends_with("1.") || line.substr(0, hash).ends_with("1,");
}

bool is_windows_nan(std::string_view word) {
  if (word.starts_with('-')) word.remove_prefix(1);
  if (word.size() < 4 || !is_in_number(word, 2)) return false;
  return std::ranges::any_of(std::array{"#INF", "#IND", "#QNAN", "#SNAN"},
                             [&](const char* name) { return word.substr(2).starts_with(name); });
}

std::optional<double> parse_unusual(std::string_view word) {
  if (is_windows_nan(word)) return NAN;
  std::string plain(word);
  if (const std::size_t comma = plain.find(','); comma != std::string::npos && comma + 1 < plain.size()) {
    plain[comma] = '.';
  }
  // Fortran writes D for the exponent of a double.
  std::ranges::replace_if(plain, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
  double number = 0;
  return parse_plain(plain, number) ? std::optional(number) : std::nullopt;
}

}  // namespace

void refuse_number(std::string_view word, std::size_t line) {
  refuse_line(line, in_quotes(word) + " is not a number in the finite range");
}

void refuse_line(std::size_t line, const std::string& cause) {
  throw Error("line " + std::to_string(line) + ": " + cause);
}

std::string in_quotes(std::string_view word) {
  constexpr std::size_t kLongest = 40;
  std::string shown(word.substr(0, kLongest));
  std::ranges::replace(shown, '\t', ' ');
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return "\"" + shown + (word.size() > kLongest ? "...\"" : "\"");
}

std::string name_in_quotes(std::string_view name) {
  constexpr std::size_t kLongest = 300;
  std::string shown(name.substr(name.size() - std::min(name.size(), kLongest)));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter == 127; }, '?');
  return (name.size() > kLongest ? "\"..." : "\"") + shown + "\"";
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string_view without_comment(std::string_view line) {
  std::size_t comment = line.find('#');
  while (comment != std::string_view::npos && is_in_number(line, comment)) {
    comment = line.find('#', comment + 1);
  }
  return line.substr(0, comment);
}

std::optional<double> number_in(std::string_view word) {
  double number = 0;
  return parse_plain(word, number) ? number : parse_unusual(word);
}

std::string_view Lines::take() {
  std::string_view line(rest_.begin(), std::ranges::find_if(rest_, [](char letter) {
                          return letter == '\n' || letter == '\r';
                        }));
  rest_.remove_prefix(line.size());
  // CRLF that was written in text mode has a second CR.
  const std::size_t returns =
      rest_.starts_with("\r\r\n") ? 2 : static_cast<std::size_t>(rest_.starts_with("\r\n"));
  rest_.remove_prefix(std::min(returns + 1, rest_.size()));
  ++number_;
  // Files that were joined end to end have marks in the middle too.
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return line;
}

double Decimals::any(std::string_view word, std::size_t line) {
  double number = 0;
  if (!parse_plain(word, number)) {
    const std::optional<double> unusual = parse_unusual(word);
    if (!unusual) refuse_number(word, line);
    number = *unusual;
    if (std::isnan(number)) return number;
    has_commas_ = has_commas_ || word.find(',') != std::string_view::npos;
  }
  has_points_ = has_points_ || word.find('.') != std::string_view::npos;
  if (has_points_ && has_commas_) {
    refuse_line(line, "with " + in_quotes(word) + " the numbers have both decimal points and commas");
  }
  return number;
}

double Decimals::finite(std::string_view word, std::size_t line) {
  const double number = any(word, line);
  if (!std::isfinite(number)) refuse_number(word, line);
  return number;
}

}  // namespace voxhood::detail
