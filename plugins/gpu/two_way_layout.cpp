#include "plugins/gpu/two_way_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "riffle/error.h"

namespace riffle::gpu {
namespace {

using riffle_gpu::Rest;

constexpr std::uint32_t kMostTileRows = 65536;  // Places are 16 bits.
constexpr std::uint32_t kMostHeldBytes = 256;   // A thread's registers for data.
constexpr std::uint32_t kMostRounds = 32;       // Rounds are unrolled.
constexpr std::uint32_t kExchangeBytes = 528;   // sizeof(Exchange)

Rest rest_of(const riffle_signature& signature) {
  if (signature.primitive == RIFFLE_PARTITION_COPY) return Rest::apart;
  if (signature.primitive != RIFFLE_PARTITION) return Rest::dropped;
  return signature.order == RIFFLE_STABLE ? Rest::after : Rest::reversed;
}

std::uint32_t bytes_of(riffle_type type) {
  return static_cast<std::uint32_t>(riffle_type_bytes(type));
}

bool fits_a_word(std::uint32_t bytes) { return std::has_single_bit(bytes) && bytes <= 16; }

// The word sizes that might move this type, as a mask: a record's depends on its addresses.
std::uint32_t possible_words(riffle_type type) {
  const std::uint32_t widest = std::min(1U << std::countr_zero(bytes_of(type)), 16U);
  return 2 * widest - static_cast<std::uint32_t>(riffle_scalar_bytes(type.scalar));
}

}  // namespace

TwoWayLayout::TwoWayLayout(const riffle_signature& signature, const Policy& wanted,
                           const riffle_device_info& device)
    : policy(wanted),
      rest(rest_of(signature)),
      indices(signature.primitive == RIFFLE_SELECT_INDICES),
      parameter_count(signature.op->parameter_count) {
  if (signature.key_count > kMostKeys) {
    throw Error(ErrorCode::unsupported,
                fmt::format("the operator reads {} columns, and the limit on a GPU is {}",
                            signature.key_count, kMostKeys));
  }
  assign_roles(signature);
  fit(device);
}

void TwoWayLayout::assign_roles(const riffle_signature& signature) {
  const auto moved = [&](std::size_t column) {
    return Moved{column, signature.column_types[column], bytes_of(signature.column_types[column])};
  };
  // A key makes the best lead, since it is in registers already.
  for (int key = 0; key < static_cast<int>(signature.key_count); ++key) {
    const riffle_type type = signature.key_types[key];
    if (!lead && signature.key_columns[key] >= 0 && fits_a_word(bytes_of(type))) {
      lead = moved(signature.key_columns[key]);
      lead_key = key;
    }
    const bool held = key == lead_key || (type.length == 0 && key < riffle_gpu::kMostHeldKeys);
    keys.push_back({bytes_of(type), held});
  }
  for (std::size_t column = 0; column < signature.column_count; ++column) {
    if (!lead && fits_a_word(moved(column).bytes)) lead = moved(column);
    if (!lead || lead->column != column) payload.push_back(moved(column));
  }
}

void TwoWayLayout::fit(const riffle_device_info& device) {
  std::uint32_t widest = lead ? lead->bytes : 1;
  std::uint32_t held_bytes = lead && lead_key < 0 ? lead->bytes : 0;
  for (const Key& key : keys) {
    // A key that is read in place is coalesced only if neighbouring lanes take neighbouring rows.
    widest = std::max(widest, key.held ? key.bytes : 16);
    held_bytes += key.held ? key.bytes : 0;
  }
  const auto wave = static_cast<std::uint32_t>(device.wave_width);
  std::uint32_t& threads = policy.block_threads;
  std::uint32_t& items = policy.items_per_thread;
  threads = std::clamp(threads, wave, static_cast<std::uint32_t>(device.threads_per_block));
  threads -= threads % wave;
  items = std::min({items, kMostHeldBytes / std::max(held_bytes, 1U), kMostTileRows / threads});
  while (items > 1 && shared_bytes() > device.shared_bytes_per_block) --items;
  group = std::clamp(policy.vector_bytes / widest, 1U, std::bit_floor(items));
  items = std::min(items / group, kMostRounds) * group;

  const std::int64_t room = std::min(device.threads_per_multiprocessor / threads,
                                     device.shared_bytes_per_multiprocessor / shared_bytes());
  policy.min_blocks = std::clamp(static_cast<std::uint32_t>(room), 1U, policy.min_blocks);
}

std::uint32_t TwoWayLayout::shared_bytes() const {
  const std::uint32_t items = (lead ? tile_rows() * lead->bytes : 0) + 16;
  const std::uint32_t places = indices || !payload.empty() ? tile_rows() * 2 : 16;
  return kExchangeBytes + items + places;
}

std::size_t TwoWayLayout::payload_slots() const {
  return std::clamp<std::size_t>(payload.size(), 1, kMostPayload);
}

std::size_t TwoWayLayout::argument_bytes() const {
  const std::size_t words =
      std::max<std::size_t>(parameter_count, 1) + std::max<std::size_t>(keys.size(), 1);
  return sizeof(riffle_gpu::Job) + 8 * words + payload_slots() * sizeof(riffle_gpu::Column);
}

std::string TwoWayLayout::describe() const {
  return fmt::format("{} items a thread in groups of {}, {} loads, {} scan, {} launch",
                     policy.items_per_thread, group, policy.load_once ? "streaming" : "cached",
                     policy.ballot_scan ? "ballot" : "shuffle",
                     policy.early_launch ? "early" : "plain");
}

std::string TwoWayLayout::policy_source() const {
  std::string key_list;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    key_list += fmt::format(", Key<Policy, {0}, riffle_op::Key{0}, {1}>", key, keys[key].held);
  }
  std::string lead_type = "u8";
  if (lead_key >= 0) {
    lead_type = fmt::format("riffle_op::Key{}", lead_key);
  } else if (lead) {
    const std::size_t scalar = riffle_scalar_bytes(lead->type.scalar);
    lead_type = fmt::format("riffle_op::Record<u{}, {}>", 8 * scalar, lead->bytes / scalar);
  }
  std::uint32_t payload_words = 0;
  bool payload_records = false;
  for (const Moved& moved : payload) {
    payload_words |= possible_words(moved.type);
    payload_records |= moved.type.length != 0;
  }

  std::string text = "struct Policy {\n";
  const auto constant = [&](const char* type, const char* name, auto value) {
    text += fmt::format("  static constexpr {0} {1} = static_cast<{0}>({2});\n", type, name, value);
  };
  constant("u32", "kThreads", policy.block_threads);
  constant("u32", "kGroup", group);
  constant("u32", "kRounds", policy.items_per_thread / group);
  constant("bool", "kLoadOnce", policy.load_once);
  constant("bool", "kBallotScan", policy.ballot_scan);
  constant("Rest", "kRest", static_cast<int>(rest));
  constant("bool", "kIndices", indices);
  constant("bool", "kHasLead", lead.has_value());
  constant("int", "kLeadKey", lead_key);
  constant("u32", "kKeySlots", std::max<std::size_t>(keys.size(), 1));
  constant("u32", "kPayloadSlots", payload_slots());
  constant("u32", "kPayloadWords", payload_words);
  constant("bool", "kPayloadRecords", payload_records);
  return text + fmt::format(R"(  using Lead = {};
  using Parameters = riffle_op::Parameters;
  using Classifier = riffle_gpu::Classifier<Policy{}>;
}};
static_assert(sizeof(Shared<Policy>) == {} && sizeof(Arguments<Policy>) == {});
)",
                            lead_type, key_list, shared_bytes(), argument_bytes());
}

}  // namespace riffle::gpu
