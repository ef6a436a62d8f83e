// What the plugin's plans share.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "plugins/common/backend.h"

namespace riffle::cpu {

// The sizes of a plan's items.
struct Widths {
  explicit Widths(const riffle_signature& signature) {
    for (const riffle_type type : std::span(signature.column_types, signature.column_count)) {
      add_column(riffle_type_bytes(type));
    }
    if (signature.primitive == RIFFLE_SELECT_INDICES || signature.primitive == RIFFLE_PERMUTATION) {
      add_column(sizeof(std::int64_t));
    }
    for (const riffle_type type : std::span(signature.key_types, signature.key_count)) {
      keys += riffle_type_bytes(type);
    }
  }

  void add_column(std::size_t bytes) {
    columns.push_back(bytes);
    moved += bytes;
    widest = std::max(widest, bytes);
  }

  // What a row weighs when the work is shared out.
  std::size_t row() const { return std::max({keys, moved, std::size_t{1}}); }

  std::vector<std::size_t> columns;  // Each output's.
  std::size_t keys = 0;              // All of them together.
  std::size_t moved = 0;             // All the outputs together.
  std::size_t widest = 1;            // Of the outputs.
};

// A launch is a team of threads, and its detail reads "SIMD on N threads, REST".
inline void report_launch(const riffle_observer& observer, const char* kernel, const char* simd,
                          int threads, std::string_view rest) {
  const std::string detail =
      fmt::format("{} on {} thread{}, {}", simd, threads, threads == 1 ? "" : "s", rest);
  plugin::report(observer, {.size = sizeof(riffle_launch),
                            .kernel = kernel,
                            .detail = detail.c_str(),
                            .grid = threads,
                            .block = 1,
                            .shared_bytes = 0,
                            .blocks_per_multiprocessor = 1});
}

}  // namespace riffle::cpu
