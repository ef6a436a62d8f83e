// Each command, and what it takes from the command line.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "riffle/explain.h"
#include "riffle/runtime.h"
#include "tools/nest_flags.h"

namespace riffle::cli {

/// The flags of every command.
struct Common {
  using Log = decltype(RuntimeOptions::log);

  std::optional<std::string> device_name;
  std::filesystem::path config;
  bool json = false;

  Runtime runtime(const Log& log = {}) const { return Runtime({config, log}); }
  Device device() const { return runtime().device(device_name.value_or("auto")); }
  /// The device for files.
  Device host_device(const Log& log = {}) const {
    return runtime(log).host_device(device_name.value_or("auto"));
  }
};

/// A call of a primitive on files, which `explain` takes as the other commands do.
struct Call {
  std::vector<std::filesystem::path> files;
  std::string expression;
  std::optional<std::int64_t> buckets;  ///< With none, the expression is a predicate.
  std::vector<std::pair<std::string, Value>> parameters;
  std::string monoid;
  std::string semiring;
  std::filesystem::path mask;  ///< With none, a product counts a graph's triangles.
  bool valued_mask = false;
  Options options;
  std::filesystem::path output;

  Op op() const {
    Op result(expression);
    for (const auto& [name, value] : parameters) result = result.with(name, value);
    return result;
  }
  Buckets by() const { return {op(), buckets.value_or(0)}; }
};

enum class KernelPart { source, log, ptx };
inline constexpr std::array<std::string_view, 3> kKernelPartNames{"source", "log", "ptx"};

struct Question {
  std::string subject;  ///< A primitive's name, or a command's.
  Primitive primitive = Primitive::partition;
  Shape shape;                     ///< Used when the call has no files.
  std::optional<Type> index_type;  ///< For gather, scatter and sparse_dot.
  NestFlags loops;                 ///< For parallel_for alone.
  std::optional<KernelPart> show;
};

void run_devices(const Common& common);
void run_partition(const Common& common, const Call& call);
void run_reduce(const Common& common, const Call& call);
void run_dot(const Common& common, const Call& call);
void run_mxm(const Common& common, const Call& call);
void run_triangles(const Common& common, const Call& call);
void run_explain(const Common& common, const Call& call, const Question& question);

}  // namespace riffle::cli
