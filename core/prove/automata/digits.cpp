#include "core/prove/automata/digits.h"

#include <algorithm>
#include <cassert>

namespace bouton::proof {

Big weight_of(Digits digits, std::size_t place) {
  return digits == Digits::kBinary ? two_to(place) : Big(Big::fibonacci(place + 2));
}

Values values_of(Word word, Reading reading) {
  if (reading.order == Order::kHighestFirst) std::ranges::reverse(word);
  Values values;
  for (std::size_t place = 0; place < word.size(); ++place) {
    for (const Variable variable : word[place]) values[variable] += weight_of(reading.digits, place);
  }
  return values;
}

Word word_of(const Values& values, Reading reading) {
  Word word;
  for (const auto& [variable, value] : values) {
    assert(value >= 0);
    while (weight_of(reading.digits, word.size()) <= value) word.emplace_back();
    Big rest = value;
    for (std::size_t place = word.size(); place-- > 0;) {
      const Big weight = weight_of(reading.digits, place);
      if (weight > rest) continue;
      rest -= weight;
      word[place].push_back(variable);
    }
  }
  if (reading.order == Order::kHighestFirst) std::ranges::reverse(word);
  return word;
}

}  // namespace bouton::proof
