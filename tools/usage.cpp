#include "tools/usage.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/parse.h"

namespace riffle::cli {
namespace {

using enum Primitive;

struct Usage {
  void require(bool met, std::string_view flags) const {
    if (met) return;
    throw Error(ErrorCode::invalid_argument, fmt::format("{} takes {}", question.subject, flags));
  }

  void refuse_others_flags() const {
    const bool multiplies = primitive >= dot && question.subject != "triangles";
    require((primitive == parallel_for) != question.loops.outermost.empty(),
            primitive == parallel_for ? "--loop" : "no --loop; parallel_for does");
    require(primitive == gather || primitive == scatter || primitive == sparse_dot ||
                !question.index_type,
            "no --index-type");
    require((primitive >= reduce && primitive < dot) || call.monoid.empty(), "no --op");
    require(multiplies || call.semiring.empty(), "no --semiring");
    require((multiplies && primitive == masked_product) || call.mask.empty(), "no --mask");
    require(primitive < gather || primitive == parallel_for ||
                (call.expression.empty() && call.parameters.empty()),
            "no --where, --by or --param");
    require(primitive < reduce || call.options.order == Order::stable, "no --order");
  }

  void check_inputs() const {
    const std::size_t files = call.files.size();
    const std::size_t columns = files + question.shape.columns.size();
    if (question.subject == "triangles") return require(files == 1, "one .mtx file");
    if (primitive == masked_product) {
      return require(files == 2 && !call.mask.empty(), "two .mtx files and --mask");
    }
    if (primitive == sparse_dot) {
      return require(files == 0 && columns == 2, "two types in --type, with --items");
    }
    require(columns > 0 || primitive == parallel_for, "a .npy file, or --type with --items");
    if (primitive == dot) return require(columns == 2, "two arrays");
    require(primitive < reduce || columns == 1, "one array");
  }

  void check_routing() const {
    if (primitive == partition) {
      require(!call.expression.empty(), "either --where EXPR, or --by EXPR with --buckets K");
    } else if (primitive >= bucket_partition) {
      require(call.buckets.has_value(), "--by EXPR with --buckets K");
    } else {
      require(!call.expression.empty() && !call.buckets, "--where EXPR");
    }
    require(!call.buckets || call.options.order != Order::reversed, "no --order reversed");
  }

  const Call& call;
  const Question& question;
  Primitive primitive;
};

}  // namespace

std::span<const std::string_view> subject_names() {
  static constexpr auto kNames = [] {
    std::array<std::string_view, kPrimitiveNames.size() + 2> names{"mxm", "triangles"};
    std::ranges::copy(kPrimitiveNames, names.begin() + 2);
    std::ranges::rotate(names, names.begin() + 2);
    return names;
  }();
  return kNames;
}

void settle_usage(Call& call, Question& question) {
  const std::size_t place = parse_choice(question.subject, subject_names());
  Primitive& primitive = question.primitive;
  primitive = place < kPrimitiveNames.size() ? static_cast<Primitive>(place) : masked_product;
  const Usage usage{call, question, primitive};
  usage.refuse_others_flags();
  usage.check_inputs();
  if (primitive < gather) usage.check_routing();

  if (primitive == partition && call.buckets) primitive = bucket_partition;
  if (primitive >= gather && !question.index_type) question.index_type = Scalar::int64;
  if (call.monoid.empty()) call.monoid = "plus";
  if (call.semiring.empty()) call.semiring = "plus_times";
}

}  // namespace riffle::cli
