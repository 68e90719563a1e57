// Integers of any size. Division rounds down, as in the rule language.
#pragma once

#include <gmpxx.h>

#include <cstddef>

namespace bouton::proof {

using Big = mpz_class;

inline Big floor_divide(const Big& x, const Big& y) {
  Big quotient;
  mpz_fdiv_q(quotient.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t());
  return quotient;
}

inline Big floor_modulo(const Big& x, const Big& y) { return x - y * floor_divide(x, y); }

inline Big two_to(std::size_t exponent) { return Big(1) << exponent; }

inline std::size_t bit_width(const Big& x) { return x == 0 ? 0 : mpz_sizeinbase(x.get_mpz_t(), 2); }

}  // namespace bouton::proof
