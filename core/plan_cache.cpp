#include "core/plan_cache.h"

#include <algorithm>

namespace riffle::detail {
namespace {

Fingerprint fingerprint_of(const Signature& signature,
                           const std::map<std::string, std::string>& overrides) {
  FingerprintBuilder fingerprint;
  const auto add_pair = [&](auto high, auto low) {
    fingerprint.add(static_cast<std::uint64_t>(high) << 32 | static_cast<std::uint32_t>(low));
  };
  fingerprint.add(signature.shape.fingerprint);
  add_pair(signature.primitive, signature.order);
  add_pair(0, signature.buckets);
  add_pair(signature.keys.size(), signature.columns.size());
  for (const Type type : signature.keys) add_pair(type.scalar(), type.length());
  for (const Type type : signature.columns) add_pair(type.scalar(), type.length());
  for (const std::int32_t column : signature.key_columns) add_pair(0, column);
  for (const auto& [knob, value] : overrides) {
    fingerprint.add(knob);
    fingerprint.add(value);
  }
  return fingerprint.finish();
}

Work work_of(const Signature& signature, std::int64_t rows) {
  Work work{.primitive = signature.primitive,
            .order = signature.order,
            .items = rows,
            .buckets = signature.buckets};
  const auto add = [&](Type type) {
    const auto bytes = static_cast<std::int64_t>(type.bytes());
    work.item_bytes = std::max(work.item_bytes, bytes);
    work.row_bytes += bytes;
    ++work.columns;
  };
  for (const Type type : signature.columns) add(type);
  for (std::size_t key = 0; key < signature.keys.size(); ++key) {
    if (signature.key_columns[key] < 0) add(signature.keys[key]);
  }
  work.item_bytes = std::max<std::int64_t>(work.item_bytes, 1);
  return work;
}

const PlanCache::Choice* find(const std::list<PlanCache::Choice>& choices, std::int64_t rows) {
  for (const PlanCache::Choice& choice : choices) {
    if (choice.policy.min_items <= rows && rows <= choice.policy.max_items) return &choice;
  }
  return nullptr;
}

}  // namespace

PlanCache::PlanCache(const PluginDevice& device, Environment& environment)
    : device_(device),
      kernels_(environment.cache),
      tuning_(environment.config, device.info().backend, device.plugin(), device.info().arch) {}

const PlanCache::Choice& PlanCache::choose(const Signature& signature, std::int64_t rows,
                                           const std::map<std::string, std::string>& overrides) {
  const Fingerprint key = fingerprint_of(signature, overrides);
  std::unique_lock lock(mutex_);
  const auto known = choices_.find(key);
  if (known != choices_.end()) {
    if (const Choice* choice = find(known->second, rows)) return *choice;
  }

  Choice made{tuning_.choose(work_of(signature, rows), overrides), nullptr};
  if (known != choices_.end()) {
    for (const Choice& other : known->second) {
      if (other.policy.values == made.policy.values) made.plan = other.plan;
    }
  }
  if (!made.plan) {
    lock.unlock();  // Other threads' calls go on during the compilation.
    made.plan = std::make_shared<Plan>(device_, kernels_, signature, made.policy.values);
    lock.lock();
  }
  std::list<Choice>& choices = choices_[key];
  const Choice* raced = find(choices, rows);
  return raced != nullptr ? *raced : choices.emplace_back(std::move(made));
}

}  // namespace riffle::detail
