// Evaluates a bucket function on rows, into their ids.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "plugins/cpu/simd.h"
#include "plugins/cpu/text/rows.h"
#include "riffle/plugin.h"

namespace riffle::cpu {

using riffle_cpu::BadId;
using riffle_cpu::IdRequest;

// The most rows that one request asks for.
inline constexpr std::size_t kMaxTileRows = 2048;

using Identify = std::function<BadId(const IdRequest& request)>;

// For one of plugin.h's bucket functions other than text.
Identify identify_built_in(Simd simd, std::uint32_t kind, std::span<const riffle_type> keys);

// A plan's bucket function: built in, or compiled from its text.
Identify identify_for(const riffle_signature& signature, Simd simd, const riffle_cache& cache);

}  // namespace riffle::cpu
