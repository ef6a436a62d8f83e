// Routes tokens through a mixture of experts. One permutation makes each expert's tokens a dense
// batch, and the same permutation takes the answers back to the tokens' places.
#include <riffle/riffle.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <random>
#include <vector>

namespace {

constexpr int kTokens = 8192;
constexpr int kExperts = 8;

using Token = std::array<float, 256>;
using Scores = std::array<float, kExperts>;

constexpr const char* kGate = R"(
  template <class Scores>
  size_t best(const Scores& scores) {
    size_t found = 0;
    for (size_t expert = 1; expert < scores.size(); ++expert) {
      if (scores[expert] > scores[found]) found = expert;
    }
    return found;
  })";

template <class Row>
std::vector<Row> random_rows(std::minstd_rand& random) {
  std::normal_distribution<float> normal;
  std::vector<Row> rows(kTokens);
  for (Row& row : rows) std::ranges::generate(row, [&] { return normal(random); });
  return rows;
}

void apply_expert(std::int64_t expert, Token& token) {
  for (float& feature : token) feature *= static_cast<float>(expert + 2);
}

// Runs on the host, so as to need no vendor's library. A real one would be a matrix product on
// batch.data(), queued on stream.native().
void run_expert(const riffle::Stream& stream, int expert, const riffle::Buffer& batch) {
  std::vector<Token> tokens = stream.download<Token>(batch);
  for (Token& token : tokens) apply_expert(expert, token);
  stream.upload(tokens.data(), batch);
}

}  // namespace

int main() try {
  std::minstd_rand random(1);
  std::vector<Token> tokens = random_rows<Token>(random);
  const std::vector<Scores> scores = random_rows<Scores>(random);

  const riffle::Stream stream = riffle::Runtime().device("auto").stream();
  std::printf("device    %s\n", stream.device().info().id.c_str());

  const riffle::Buckets gate(riffle::Op("best(x)", kGate), kExperts);
  const riffle::Permutation route = riffle::permutation(stream, stream.upload(scores), gate);
  const riffle::Buffer batches = riffle::gather(stream, stream.upload(tokens), route.rows)[0];
  const auto offsets = stream.download<std::int64_t>(route.offsets);
  for (int expert = 0; expert < kExperts; ++expert) {
    const std::int64_t size = offsets[expert + 1] - offsets[expert];
    std::printf("expert %d  %" PRId64 " tokens\n", expert, size);
    run_expert(stream, expert, batches.slice(offsets[expert], size));
  }
  const auto answers = stream.download<Token>(riffle::scatter(stream, batches, route.rows)[0]);

  for (int token = 0; token < kTokens; ++token) {
    apply_expert(std::ranges::max_element(scores[token]) - scores[token].begin(), tokens[token]);
  }
  const bool same = answers == tokens;
  std::printf("check     %s a loop over the tokens\n", same ? "equals" : "DIFFERS FROM");
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "token_routing: %s\n", error.what());
  return 1;
}
