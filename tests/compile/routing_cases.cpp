// The partitions and their kin.

#include "riffle/runtime.h"
#include "riffle/stream.h"
#include "tests/compile/kernels.h"

namespace riffle::test {
namespace {

constexpr std::int64_t kFew = 10'000;
constexpr std::int64_t kMany = std::int64_t{1} << 28;

// Calls every function of the prelude. One round is enough to compile each.
Op all_math() {
  return Op("all(x0) + all(x1) > x2 * x3", R"(
      template <class T> T all(T a) {
        return sqrt(a) + cbrt(a) + fabs(a) + floor(a) + ceil(a) + trunc(a) + round(a) + rint(a) +
               exp(a) + exp2(a) + expm1(a) + log(a) + log2(a) + log10(a) + log1p(a) +
               sin(a) + cos(a) + tan(a) + asin(a) + acos(a) + atan(a) +
               sinh(a) + cosh(a) + tanh(a) + erf(a) +
               pow(a, a) + fmod(a, 1 - a) + hypot(a, a) + atan2(a, 1 - a) +
               fmin(a, 1 - a) + fmax(a, 1 - a) + copysign(a, 1 - a) +
               abs(a) + std::min(a, NAN) + std::max(a, INFINITY) + M_PI +
               isnan(a) + isfinite(a) + isinf(a) + signbit(a);
      })");
}

Op helpers() {
  return Op("is_active(x, youngest)", R"(
      struct Particle {
        float mass; int16_t charge; uint16_t kind; int32_t age;
        bool charged() const { return charge != 0; }
      };
      const int kLeast[] = {3, 1, 4, 1};
      bool is_active(const Particle& particle, int64_t youngest) {
        const auto heavy = [&] { return particle.mass > kLeast[particle.kind % 4]; };
        return heavy() && particle.charged() && particle.age >= youngest;
      })")
      .with("youngest", std::int64_t{7});
}

struct Routed {
  std::string name;
  Primitive primitive;
  Shape input;
  Routing routing;
  Options options = {};  // A knob that is not set here is the shipped tables'.
  std::string kernel = {};
};

std::vector<Routed> calls() {
  using enum Primitive;
  using enum Scalar;
  const Op less = Op::less(5);
  const Op flags = Op::flags(Runtime().device("cpu").stream().allocate(boolean, 1));
  const std::vector<Type> table{float32, uint8,           int64,
                                float16, Type::record(3), Type::row(float32, 32)};
  const Options reversed{.order = Order::reversed};
  const auto with = [](const char* kernel) { return Options{.tuning = {{"kernel", kernel}}}; };
  const Options other_knobs{
      .order = Order::unordered,
      .tuning = {{"load_path", "streaming"}, {"block_scan", "ballot"}, {"launch", "early"}}};
  // clang-format off
  return {
      {"resident",     partition,      {{int32}, 100},     less,  with("resident"), "riffle_resident"},
      {"one_pass",     partition_copy, {{float32}, kMany}, less,  with("one_pass"), "riffle_one_pass"},
      {"two_pass",     partition,      {{uint32}, kMany},  less,  with("two_pass"), "riffle_two_pass_scatter"},
      {"adaptive",     partition,      {{int64}, kMany},   less,  with("adaptive"), "riffle_adaptive_finish"},
      {"count",        count,          {{int16}, kMany},   less,  {},               "riffle_count"},
      {"bytes",        partition,      {{uint8}, kMany},   less,  reversed},
      {"few_bytes",    select,         {{int8}, kFew},     less},
      {"halves",       select,         {{float16}, kMany}, less},
      {"indices",      select_indices, {{float64}, kMany}, less},
      {"flags",        select,         {{int64}, kMany},   flags},
      {"table",        partition,      {table, kMany},     Op("x0 < x2 && x3 > 0")},
      {"three_keys",   partition,      {{float32, float32, float32}, kMany}, Op("x0 * x1 < x2")},
      {"small_table",  partition_copy, {table, kFew},      flags},
      {"record_key",   select,         {{Type::record(12, 4)}, kMany}, helpers()},
      {"other_knobs",  partition,      {{uint32}, kMany},  less,  other_knobs},
      {"few_buckets",  bucket_partition, {{uint8}, kMany},  Buckets::bits(0, 4), {}, "riffle_bucket_scatter"},
      {"bucket_table", bucket_partition, {table, kMany},    Buckets::hash(200, {0, 2})},
      {"many_buckets", bucket_partition, {{int64}, kMany},  Buckets(Op("x % 70000"), 70000), {}, "riffle_bucket_offsets"},
      {"permutation",  permutation,      {{int32}, kFew},   Buckets::ids(1000)},
      {"histogram",    histogram,        {{int32}, kMany},  Buckets::ids(1 << 20), {}, "riffle_histogram"},
      {"gather",       gather,           {table, kMany},    Type(int64), {}, "riffle_gather"},
      {"scatter",      scatter,          {{float32}, kFew}, Type(int32), {}, "riffle_scatter"},
      {"math",         count,          {{float32, float64, float16, bfloat16}, kMany}, all_math(),
       {.tuning = {{"items_per_thread", "1"}}}},
  };
  // clang-format on
}

std::vector<Case> cases() {
  std::vector<Case> all;
  for (const Routed& call : calls()) {
    const auto ask = [call](const Device& device) {
      return explain(device, call.primitive, call.input, call.routing, call.options);
    };
    all.push_back({call.name, ask, call.kernel});
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(routing, Kernels, testing::ValuesIn(cases()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace riffle::test
