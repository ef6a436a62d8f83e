// The user's own monoid.
#pragma once

#include <string>

#include "core/fingerprint.h"

namespace riffle::detail {

struct MonoidText {
  std::string combine;
  std::string identity;
  std::string definitions;
  Fingerprint fingerprint;
};

}  // namespace riffle::detail
