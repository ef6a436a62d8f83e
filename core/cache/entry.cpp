#include "core/cache/entry.h"

#include <xxhash.h>

#include <vector>

namespace riffle::detail {

Digest digest_of(std::initializer_list<std::string_view> parts) {
  std::vector<XXH128_hash_t> hashes;
  hashes.reserve(parts.size());
  for (const std::string_view part : parts)
    hashes.push_back(XXH3_128bits(part.data(), part.size()));
  const XXH128_hash_t hash = XXH3_128bits(hashes.data(), hashes.size() * sizeof(XXH128_hash_t));
  return {hash.high64, hash.low64};
}

}  // namespace riffle::detail
