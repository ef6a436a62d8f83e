#include "riffle/schedule.h"

#include <fmt/format.h>

#include <ostream>

#include "core/config/field.h"
#include "core/config/schedule_entry.h"
#include "core/fail.h"

namespace riffle {
namespace {

using detail::Field;

constexpr std::array<std::string_view, 3> kDimensionNames{"x", "y", "z"};
// Far past any device's limit, and a count of waves cannot overflow.
constexpr std::int64_t kMostBlockSize = 1 << 30;

Scope read_scope(const detail::Text& text) {
  if (text.value.empty()) return Scope::serial;
  return static_cast<Scope>(detail::parse_word(text, "scope", kScopeNames));
}

// x, unless the scope has an axis.
Dimension dimension_of(std::optional<Scope> scope) {
  const int past =
      static_cast<int>(scope.value_or(Scope::serial)) - static_cast<int>(Scope::block_x);
  return past < 0 ? Dimension::x : static_cast<Dimension>(past % 3);
}

// "256", "1 wave" or "4 waves".
BlockSize read_block_size(detail::Text text) {
  const std::size_t digits = text.value.find_first_not_of("+-0123456789");
  const bool has_unit = digits != std::string::npos;
  if (has_unit) {
    std::string unit = detail::lower_case(text.value.substr(digits));
    std::erase(unit, ' ');
    if (digits == 0 || (unit != "wave" && unit != "waves")) {
      detail::refuse_at(text.origin, fmt::format("block_size is {}, and must be a number, or a "
                                                 "multiple of the wave width such as \"4 waves\"",
                                                 detail::in_quotes(text.value)));
    }
    text.value.resize(digits);
  }
  const std::int64_t count = detail::parse_integer(text, "block_size", 1, kMostBlockSize);
  return has_unit ? BlockSize::waves(count) : BlockSize(count);
}

}  // namespace

Scope parse_scope(std::string_view name) {
  try {
    return read_scope({std::string(name), "parse_scope"});
  } catch (const Error& error) {
    throw Error(ErrorCode::invalid_argument, error.what());
  }
}

std::string to_string(Scope scope) {
  return std::string(kScopeNames.at(static_cast<std::size_t>(scope)));
}

std::ostream& operator<<(std::ostream& out, Scope scope) { return out << to_string(scope); }

BlockSize::BlockSize(std::int64_t threads) : count_(threads) {
  if (threads < 1 || threads > kMostBlockSize) {
    detail::refuse("a block size is {}, and must be from 1 to {}", threads, kMostBlockSize);
  }
}

BlockSize BlockSize::waves(std::int64_t count) {
  BlockSize size(count);
  size.in_waves_ = true;
  return size;
}

std::optional<Scope> Schedule::scope() const {
  const auto* scope = std::get_if<Scope>(&mapping_);
  return scope != nullptr ? std::optional(*scope) : std::nullopt;
}

std::optional<GpuSchedule> Schedule::gpu() const {
  const auto* gpu = std::get_if<GpuSchedule>(&mapping_);
  return gpu != nullptr ? std::optional(*gpu) : std::nullopt;
}

bool Schedule::nested_sync() const {
  return scope_syncs_ || gpu().value_or(GpuSchedule{}).nested_sync;
}

Schedule Schedule::with_nested_sync() const {
  Schedule copy = *this;
  auto* gpu = std::get_if<GpuSchedule>(&copy.mapping_);
  (gpu != nullptr ? gpu->nested_sync : copy.scope_syncs_) = true;
  return copy;
}

Schedule Schedule::from_yaml(std::string_view text) {
  const auto document = detail::Document::from_text(text, "the schedule");
  return read_schedule_entry(Field(document, "the text")).over(GpuSchedule{});
}

std::string Schedule::to_yaml() const {
  const char* sync = nested_sync() ? ", nested_sync: true" : "";
  if (const auto bound = scope()) {
    return nested_sync() ? fmt::format("{{scope: {}{}}}", to_string(*bound), sync)
                         : to_string(*bound);
  }
  const auto& split = std::get<GpuSchedule>(mapping_);
  std::string size;
  if (const auto& given = split.block_size) {
    const char* unit = given->count() == 1 ? " wave" : " waves";
    size = fmt::format(", block_size: {}{}", given->count(), given->in_waves() ? unit : "");
  }
  return fmt::format("{{dimension: {}{}{}}}",
                     kDimensionNames.at(static_cast<std::size_t>(split.dimension)), size, sync);
}

std::ostream& operator<<(std::ostream& out, const Schedule& schedule) {
  return out << schedule.to_yaml();
}

Schedule detail::ScheduleEntry::over(const Schedule& base) const {
  Schedule result = scope ? Schedule(*scope) : base;
  if (dimension || block_size) {
    GpuSchedule gpu = base.gpu().value_or(GpuSchedule{dimension_of(base.scope())});
    gpu.dimension = dimension.value_or(gpu.dimension);
    if (block_size) gpu.block_size = block_size;
    result = gpu;
  }
  return nested_sync || base.nested_sync() ? result.with_nested_sync() : result;
}

detail::ScheduleEntry detail::read_schedule_entry(const Field& field) {
  if (field.empty()) return {.scope = Scope::serial};
  if (field.is_scalar()) return {.scope = read_scope(field.text())};
  field.allow_only({"scope", "dimension", "block_size", "nested_sync"});
  ScheduleEntry entry;
  if (const auto key = field.find("scope")) entry.scope = read_scope(key->text());
  if (const auto key = field.find("dimension")) {
    entry.dimension = static_cast<Dimension>(parse_word(key->text(), "dimension", kDimensionNames));
  }
  if (const auto key = field.find("block_size")) entry.block_size = read_block_size(key->text());
  if (const auto key = field.find("nested_sync")) {
    entry.nested_sync = parse_flag(key->text(), "nested_sync");
  }
  if (entry.scope && (entry.dimension || entry.block_size)) {
    refuse_at(field.origin(), "a schedule has a scope, or else a dimension and a block_size");
  }
  return entry;
}

}  // namespace riffle
