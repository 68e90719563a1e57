#pragma once

#include <exception>
#include <string>

#include "verify/check/verdict.h"

namespace bouton {

constexpr int kStatusHolds = 0;
constexpr int kStatusCounterexample = 1;
constexpr int kStatusBadInput = 2;
constexpr int kStatusNoResources = 3;
constexpr int kStatusUndecided = 4;
constexpr int kStatusInternalError = 70;  // EX_SOFTWARE
constexpr int kStatusSignalBase = 128;

struct Failure {
  int status = kStatusInternalError;
  std::string message;
};

// The exit status and the message for any exception.
Failure failure_of(const std::exception_ptr& error);

// The exit status of a finished run. Throws InputError if it had nothing to check.
int status_of_checks(const GrandTotals& totals);

}  // namespace bouton
