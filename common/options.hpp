// Command-line options that all of the project's programs treat alike.
#pragma once

#include <CLI/CLI.hpp>
#include <cmath>
#include <map>
#include <string>

#include "voxhood/grid.hpp"

/// Left to itself, CLI11 reads an empty word as 0 and 010 as 8.
inline CLI::Validator decimal_number() {
  const auto check = [](std::string& word) -> std::string {
    double number = 0;
    const bool is_decimal = !word.empty() && word.find_first_not_of("+-.0123456789eE") == std::string::npos;
    if (!is_decimal || !CLI::detail::lexical_cast(word, number) || !std::isfinite(number)) {
      return "\"" + word + "\" is not a finite decimal number";
    }
    const std::size_t first = word.find_first_not_of("+-");
    while (word[first] == '0' && word.find_first_of("0123456789", first + 1) == first + 1) {
      word.erase(first, 1);
    }
    return "";
  };
  return {check, ""};
}

template <class Numbers>
CLI::Option* add_numbers(CLI::App& app, const std::string& name, Numbers& numbers, const std::string& help) {
  return app.add_option(name, numbers, help)->transform(decimal_number());
}

template <class Choice>
void add_choice(CLI::App& app, const std::string& name, Choice& choice, std::initializer_list<Choice> choices,
                const std::string& help) {
  std::map<std::string, Choice> by_name;
  for (const Choice other : choices) by_name.emplace(name_of(other), other);
  app.add_option(name, help)
      ->type_name("NAME")
      ->check(CLI::IsMember(by_name))
      ->each([&choice, by_name](const std::string& word) { choice = by_name.at(word); });
}

inline void add_backend_option(CLI::App& app, voxhood::Backend& backend) {
  using enum voxhood::Backend;
  add_choice(app, "--backend", backend, {automatic, cpu, cuda},
             "Where to run; auto takes the GPU if there is one");
}

inline void add_mode_option(CLI::App& app, voxhood::Mode& mode) {
  using enum voxhood::Mode;
  add_choice(app, "--mode", mode, {conservative, thin, solid, filled},
             "Which voxels a mesh sets (default conservative)");
}
