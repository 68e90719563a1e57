#include "core/rules/primes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cassert>
#include <cstdint>
#include <numeric>

namespace bouton {
namespace {

using Natural = std::uint64_t;

// No composite below 2^64 is a strong pseudoprime to all of these, and none below 3,215,031,751 to the first four.
constexpr std::array<Natural, 12> kWitnesses{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
constexpr Natural kLeastToFoolFour = 3'215'031'751;

Natural product_modulo(Natural x, Natural y, Natural modulus) {
  __extension__ using WideNatural = unsigned __int128;
  return modulus >> 32U == 0 ? x * y % modulus : static_cast<Natural>(WideNatural{x} * y % modulus);
}

bool is_strong_probable_prime(Natural x, Natural witness) {
  const int twos = std::countr_zero(x - 1);
  Natural power = 1;
  for (Natural rest = (x - 1) >> twos; rest != 0; rest /= 2, witness = product_modulo(witness, witness, x)) {
    if (rest % 2 == 1) power = product_modulo(power, witness, x);
  }
  if (power == 1) return true;
  for (int i = 1; i < twos && power != x - 1; ++i) power = product_modulo(power, power, x);
  return power == x - 1;
}

bool passes_miller_rabin(Natural x) {
  for (const Natural prime : kWitnesses) {
    if (x % prime == 0) return x == prime;
  }
  return std::all_of(kWitnesses.begin(), x < kLeastToFoolFour ? kWitnesses.begin() + 4 : kWitnesses.end(),
                     [&](Natural witness) { return is_strong_probable_prime(x, witness); });
}

// A table asks about its numbers in runs, so a stretch that is asked about often is sieved whole.
class SievedStretch {
 public:
  static constexpr Natural kLength = Natural{1} << 17U;
  static constexpr Natural kLimit = Natural{1} << 36U;

  // For an odd x from 3 up to kLimit.
  bool is_prime(Natural x) {
    constexpr int kAsksToSieve = 128;
    const Natural stretch = x / kLength;
    if (stretch != sieved_) {
      asks_ = stretch == asked_ ? asks_ + 1 : 0;
      asked_ = stretch;
      if (asks_ < kAsksToSieve) return passes_miller_rabin(x);
      sieve(stretch);
    }
    return !is_composite_[x % kLength / 2];
  }

 private:
  static std::vector<std::uint32_t> odd_primes_for_sieving() {
    std::vector<std::uint32_t> primes;
    std::vector<bool> is_multiple(Natural{1} << (std::countr_zero(kLimit) / 2));
    for (Natural x = 3; x < is_multiple.size(); x += 2) {
      if (is_multiple[x]) continue;
      primes.push_back(static_cast<std::uint32_t>(x));
      for (Natural multiple = x * x; multiple < is_multiple.size(); multiple += 2 * x) is_multiple[multiple] = true;
    }
    return primes;
  }

  void sieve(Natural stretch) {
    static const std::vector<std::uint32_t> primes = odd_primes_for_sieving();
    const Natural first = stretch * kLength;
    is_composite_.reset();
    for (const Natural prime : primes) {
      if (prime * prime >= first + kLength) break;
      const Natural least_factor = std::max(prime, (first + prime - 1) / prime | 1U);
      for (Natural at = (least_factor * prime - first) / 2; at < kLength / 2; at += prime) is_composite_[at] = true;
    }
    sieved_ = stretch;
  }

  Natural sieved_ = kLimit;
  Natural asked_ = kLimit;
  int asks_ = 0;
  std::bitset<kLength / 2> is_composite_;  // of the odd numbers
};

// Pollard's rho, for a composite with no small factor.
Natural proper_divisor(Natural x) {
  for (Natural shift = 1;; ++shift) {
    const auto next = [&](Natural y) { return (product_modulo(y, y, x) + shift) % x; };
    Natural divisor = 1;
    for (Natural slow = 2, fast = 2; divisor == 1;) {
      slow = next(slow);
      fast = next(next(fast));
      divisor = std::gcd(std::max(slow, fast) - std::min(slow, fast), x);
    }
    if (divisor != x) return divisor;
  }
}

// Ascending, with repeats.
std::vector<Int> prime_factors(Int x) {
  constexpr Int kLargestTried = 256;
  std::vector<Int> factors;
  for (Int factor = 2; factor <= kLargestTried && factor * factor <= x; factor += factor == 2 ? 1 : 2) {
    for (; x % factor == 0; x /= factor) factors.push_back(factor);
  }
  if (x > 1) factors.push_back(x);
  for (std::size_t i = 0; i < factors.size(); ++i) {
    while (factors[i] > kLargestTried * kLargestTried && !is_prime(factors[i])) {
      factors.push_back(static_cast<Int>(proper_divisor(static_cast<Natural>(factors[i]))));
      factors[i] /= factors.back();
    }
  }
  std::ranges::sort(factors);
  return factors;
}

}  // namespace

bool is_prime(Int x) {
  constexpr std::size_t kStretches = 7;
  if (x < 3 || x % 2 == 0) return x == 2;
  const auto odd = static_cast<Natural>(x);
  if (odd >= SievedStretch::kLimit) return passes_miller_rabin(odd);
  thread_local std::vector<SievedStretch> stretches(kStretches);
  return stretches[odd / SievedStretch::kLength % kStretches].is_prime(odd);
}

std::optional<Int> checked_totient(Int x) {
  if (x < 1) return std::nullopt;
  Int count = 1;
  Int last = 0;
  for (const Int factor : prime_factors(x)) {
    count *= factor == last ? factor : factor - 1;
    last = factor;
  }
  return count;
}

std::vector<Int> divisors_of(Int x) {
  assert(x >= 1);
  std::vector<Int> divisors{1};
  std::size_t added = 0;
  Int last = 0;
  for (const Int factor : prime_factors(x)) {
    // A repeated factor multiplies only what it added the last time.
    const std::size_t known = divisors.size();
    if (factor != last) added = known;
    for (std::size_t i = known - added; i < known; ++i) divisors.push_back(divisors[i] * factor);
    last = factor;
  }
  std::ranges::sort(divisors);
  return divisors;
}

}  // namespace bouton
