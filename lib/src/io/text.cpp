#include "io/text.hpp"

#include <cmath>

#include "io/encoding.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {
namespace {

bool parse_plain(std::string_view word, double& number) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto [end, error] =
      std::from_chars(std::to_address(word.begin()), std::to_address(word.end()), number);
  if (end != std::to_address(word.end())) return false;
  // An underflow counts as zero. With so few digits, only an exponent can leave the range.
  const bool is_tiny = error == std::errc::result_out_of_range && word.size() < 100 &&
                       word[word.find_first_of("eE") + 1] == '-';
  if (is_tiny) number = 0;
  return error == std::errc{} || is_tiny;
}

[[noreturn]] void refuse_number(std::string_view word, std::size_t line) {
  refuse_line(line, in_quotes(word) + " is not a number in the finite range");
}

}  // namespace

void refuse_line(std::size_t line, const std::string& cause) {
  throw Error("line " + std::to_string(line) + ": " + cause);
}

std::string in_quotes(std::string_view word) {
  constexpr std::size_t kLongest = 40;
  std::string shown(word.substr(0, kLongest));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return "\"" + shown + (word.size() > kLongest ? "...\"" : "\"");
}

std::string_view Lines::take() {
  const auto* const end =
      std::ranges::find_if(rest_, [](char letter) { return letter == '\n' || letter == '\r'; });
  std::string_view line(rest_.begin(), end);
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
    std::string plain(word);
    if (const std::size_t comma = plain.find(','); comma != std::string::npos && comma + 1 < plain.size()) {
      plain[comma] = '.';
      has_commas_ = true;
    }
    // Fortran writes D for the exponent of a double.
    std::ranges::replace_if(plain, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
    if (!parse_plain(plain, number)) refuse_number(word, line);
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
