// A 128-bit name for whatever a plan depends on.
#pragma once

#include <xxhash.h>

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <string_view>

#include "riffle/type.h"

namespace riffle::detail {

struct Fingerprint {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  static Fingerprint of(const void* data, std::size_t bytes) {
    const XXH128_hash_t hash = XXH3_128bits(data, bytes);
    return {hash.low64, hash.high64};
  }

  friend bool operator==(const Fingerprint&, const Fingerprint&) = default;

  struct Hash {
    std::size_t operator()(const Fingerprint& fingerprint) const { return fingerprint.low; }
  };
};

// Allocates nothing for an ordinary call.
class FingerprintBuilder {
 public:
  void add(std::uint64_t word) { words_.push_back(word); }
  void add(const Fingerprint& fingerprint) {
    add(fingerprint.low);
    add(fingerprint.high);
  }
  void add(Type type) { add(static_cast<std::uint64_t>(type.scalar()) << 32 | type.length()); }
  void add(std::string_view text) { add(Fingerprint::of(text.data(), text.size())); }

  Fingerprint finish() const {
    return Fingerprint::of(words_.data(), words_.size() * sizeof words_[0]);
  }

 private:
  boost::container::small_vector<std::uint64_t, 32> words_;
};

}  // namespace riffle::detail
