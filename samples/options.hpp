// Command-line options that all of the project's programs treat alike.
#pragma once

#include <CLI/CLI.hpp>
#include <cmath>
#include <map>
#include <string>

#include "voxhood/backend.hpp"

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

inline void add_backend_option(CLI::App& app, voxhood::Backend& backend) {
  using voxhood::Backend;
  std::map<std::string, Backend> by_name;
  for (const Backend choice : {Backend::automatic, Backend::cpu, Backend::cuda}) {
    by_name.emplace(voxhood::name_of(choice), choice);
  }
  app.add_option("--backend", "Where to run; auto takes the GPU if there is one")
      ->type_name("NAME")
      ->check(CLI::IsMember(by_name))
      ->each([&backend, by_name](const std::string& name) { backend = by_name.at(name); });
}
