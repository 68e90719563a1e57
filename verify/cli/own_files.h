// Keeps a command from writing over what it reads.
#pragma once

#include "verify/cli/command.h"

namespace bouton {

// Throws InputError if an output is a file that the command's operands and flags name, or one of its checkpoint.
void refuse_to_replace_inputs(const Usage& usage);

}  // namespace bouton
