// Which flags suit which primitive.
#pragma once

#include "tools/commands/commands.h"

namespace riffle::cli {

/// What `explain` takes: the primitives, and then the commands that have other names.
std::span<const std::string_view> subject_names();

/// Refuses, with ErrorCode::invalid_argument, flags that are missing or do not suit
/// `question.subject`. Then sets the primitive, and fills in the defaults.
void settle_usage(Call& call, Question& question);

}  // namespace riffle::cli
