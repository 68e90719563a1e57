// The audit of a heap game's table. Single heaps are derived from the nim-sums of their options.
#pragma once

#include "verify/audit/audit.h"

namespace bouton {

AuditResult audit_heaps(const StoredTable& table, const AuditOptions& options);

}  // namespace bouton
