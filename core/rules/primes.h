// Primes and divisors, exact for every 64-bit integer. The slowest take some milliseconds.
#pragma once

#include <optional>
#include <vector>

#include "core/rules/value.h"

namespace bouton {

bool is_prime(Int x);

// Empty below 1.
std::optional<Int> checked_totient(Int x);

// Ascending. x is at least 1.
std::vector<Int> divisors_of(Int x);

}  // namespace bouton
