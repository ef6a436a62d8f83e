#include <cusparse.h>

#include <cuda/std/utility>
#include <memory>

#include "bench/cuda/cub_support.cuh"
#include "bench/cuda/sparse_peers.h"

namespace riffle::bench {
namespace {

constexpr int kLanes = 8;

struct Csr {
  explicit Csr(const Matrix& matrix)
      : Csr(matrix.offsets(), matrix.indices(), matrix.values(), matrix.columns()) {}
  Csr(const Buffer& starts, const Buffer& places, const Buffer& items, std::int64_t width = 0)
      : offsets(data<int>(starts)),
        indices(data<int>(places)),
        values(data<float>(items)),
        columns(width) {}

  const int* __restrict__ offsets;
  const int* __restrict__ indices;
  const float* __restrict__ values;
  std::int64_t columns;
};

// The position of `index` from `first` to `last`, or -1.
template <bool StopsEarly = true>
__device__ int find(const int* __restrict__ indices, int first, int last, int index) {
  if constexpr (!StopsEarly) {
    for (int span = last - first; span > 1; span -= span / 2) {
      if (indices[first + span / 2] <= index) first += span / 2;
    }
    return first < last && indices[first] == index ? first : -1;
  } else {
    while (first < last) {
      const int middle = first + (last - first) / 2;
      const int found = indices[middle];
      if (found == index) return middle;
      if (found < index) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    return -1;
  }
}

template <int Lanes, class T>
__device__ T sum_lanes(T sum) {
  for (int step = Lanes / 2; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  return sum;
}

template <class T, bool DenseB, bool StopsEarly>
__global__ void plain_kernel(Csr a, Csr b, const int* rows, const int* columns, int entries,
                             T* values) {
  const std::int64_t entry = item_index() / kLanes;
  const int lane = threadIdx.x % kLanes;
  T sum = 0;
  if (entry < entries) {
    int first = a.offsets[rows[entry]];
    int last = a.offsets[rows[entry] + 1];
    if constexpr (DenseB) {
      const float* row = b.values + columns[entry] * b.columns;
      for (int at = first + lane; at < last; at += kLanes) sum += a.values[at] * row[a.indices[at]];
    } else {
      int long_first = b.offsets[columns[entry]];
      int long_last = b.offsets[columns[entry] + 1];
      if (last - first > long_last - long_first) {
        cuda::std::swap(a, b);
        cuda::std::swap(first, long_first);
        cuda::std::swap(last, long_last);
      }
      for (int at = first + lane; at < last; at += kLanes) {
        const int match = find<StopsEarly>(b.indices, long_first, long_last, a.indices[at]);
        if (match >= 0) sum += std::is_integral_v<T> ? T{1} : T(a.values[at] * b.values[match]);
      }
    }
  }
  sum = sum_lanes<kLanes>(sum);
  if (entry < entries && lane == 0) values[entry] = sum;
}

// cuSPARSE sorts each row of its product.
__global__ void apply_mask(Csr product, const int* rows, const int* columns, int entries,
                           float* values) {
  const std::int64_t entry = item_index();
  if (entry >= entries) return;
  const int* const bounds = product.offsets + rows[entry];
  const int at = find(product.indices, bounds[0], bounds[1], columns[entry]);
  values[entry] = at < 0 ? 0 : product.values[at];
}

// Counts the peer's entries, and those of them that ours has too.
template <class Theirs, class Ours>
__global__ void compare(Csr ours, const Ours* our_values, const int* rows, const int* columns,
                        int entries, const Theirs* values, int* counts) {
  const std::int64_t entry = item_index();
  const bool present = entry < entries && values[entry] != 0;
  bool same = false;
  if (present) {
    const int* const bounds = ours.offsets + rows[entry];
    const int at = find(ours.indices, bounds[0], bounds[1], columns[entry]);
    same = at >= 0 && our_values[at] == values[entry];
  }
  const int totals[] = {__syncthreads_count(present), __syncthreads_count(same)};
  if (threadIdx.x < 2) atomicAdd(counts + threadIdx.x, totals[threadIdx.x]);
}

__global__ void dot_kernel(Csr a, int a_entries, Csr b, int b_entries, float* total) {
  __shared__ float sums[kBlock / 32];
  const std::int64_t at = item_index();
  float sum = 0;
  if (at < a_entries) {
    const int index = a.indices[at];
    const int match = b.indices != nullptr ? find(b.indices, 0, b_entries, index) : index;
    if (match >= 0) sum = a.values[at] * b.values[match];
  }
  sum = sum_lanes<32>(sum);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = sum_lanes<kBlock / 32>(sums[threadIdx.x % (kBlock / 32)]);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

// The mask's.
struct Entries {
  explicit Entries(const ProductTask& task)
      : rows(data<int>(task.entry_rows)),
        columns(data<int>(task.mask.indices())),
        count(static_cast<int>(task.mask.entries())) {}

  const int* rows;
  const int* columns;
  int count;
};

void check_sparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

// Makes one of cuSPARSE's objects, with create(&object, arguments...).
template <class Object, class... Parameters, class Destroy, class... Arguments>
std::shared_ptr<Object> make(cusparseStatus_t (*create)(Object**, Parameters...), Destroy destroy,
                             Arguments... arguments) {
  Object* object = nullptr;
  check_sparse(create(&object, arguments...));
  return {object, destroy};
}

auto make_handle(const Stream& stream) {
  const auto handle = make(cusparseCreate, cusparseDestroy);
  check_sparse(cusparseSetStream(handle.get(), native(stream)));
  return handle;
}

auto describe_csr(std::int64_t rows, std::int64_t columns, const Buffer& offsets,
                  const Buffer& indices, const Buffer& values) {
  return make(cusparseCreateCsr, cusparseDestroySpMat, rows, columns, indices.size(),
              offsets.data(), indices.data(), values.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
              CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
}

auto describe(const Matrix& matrix) {
  return describe_csr(matrix.rows(), matrix.columns(), matrix.offsets(), matrix.indices(),
                      matrix.values());
}

constexpr cusparseOperation_t kAsItIs = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr float kOne = 1;
constexpr float kZero = 0;

// Returns nothing if the algorithm lacks the memory.
std::optional<double> time_product(const ProductTask& task, const Matrix& right,
                                   cusparseHandle_t handle, cusparseSpGEMMAlg_t algorithm) {
  const Stream& stream = task.stream;
  const Buffer offsets = stream.allocate<int>(task.a.rows() + 1);
  const auto a = describe(task.a);
  const auto b = describe(right);
  const auto c = describe_csr(task.a.rows(), right.columns(), offsets, {}, {});
  const auto plan = make(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
  const auto call = [&](auto step, auto... rest) {
    return step(handle, kAsItIs, kAsItIs, &kOne, a.get(), b.get(), &kZero, c.get(), CUDA_R_32F,
                algorithm, plan.get(), rest...);
  };
  double seconds = 0;
  const auto timed = [&](const auto& work) {
    const Event start = stream.record();
    work();
    seconds += stream.record().seconds_since(start);
  };
  const auto allocate = [&](std::size_t bytes) {
    return stream.allocate<char>(static_cast<std::int64_t>(bytes));
  };

  std::size_t bytes = 0;
  check_sparse(call(cusparseSpGEMM_workEstimation, &bytes, nullptr));
  const Buffer estimates = allocate(bytes);
  timed([&] { check_sparse(call(cusparseSpGEMM_workEstimation, &bytes, estimates.data())); });
  if (algorithm == CUSPARSE_SPGEMM_DEFAULT) {
    const auto room = static_cast<std::size_t>(stream.device().info().memory_bytes) / 4 * 3;
    const cusparseStatus_t status = call(cusparseSpGEMM_compute, &bytes, nullptr);
    if (status != CUSPARSE_STATUS_SUCCESS || bytes > room) return {};
  } else {
    constexpr float kChunk = 0.2F;
    std::size_t more = 0;
    check_sparse(call(cusparseSpGEMM_estimateMemory, kChunk, &more, nullptr, nullptr));
    const Buffer room = allocate(more);
    timed([&] {
      check_sparse(call(cusparseSpGEMM_estimateMemory, kChunk, &more, room.data(), &bytes));
    });
  }
  const Buffer work = allocate(bytes);
  cusparseStatus_t status{};
  timed([&] { status = call(cusparseSpGEMM_compute, &bytes, work.data()); });
  if (status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES) return {};
  check_sparse(status);

  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t entries = 0;
  check_sparse(cusparseSpMatGetSize(c.get(), &rows, &columns, &entries));
  const Buffer indices = stream.allocate<int>(entries);
  const Buffer values = stream.allocate<float>(entries);
  check_sparse(cusparseCsrSetPointers(c.get(), offsets.data(), indices.data(), values.data()));
  timed([&] {
    check_sparse(call(cusparseSpGEMM_copy));
    const Entries mask(task);
    apply_mask<<<blocks_for(mask.count), kBlock, 0, native(stream)>>>(
        {offsets, indices, values}, mask.rows, mask.columns, mask.count, data<float>(task.values));
  });
  return seconds;
}

}  // namespace

Enqueue plain_product(const ProductTask& task, bool stops_early) {
  const auto launch = [=]<class T>(void (*kernel)(Csr, Csr, const int*, const int*, int, T*)) {
    return Enqueue([=] {
      const Entries mask(task);
      kernel<<<blocks_for(task.mask.entries() * kLanes), kBlock, 0, native(task.stream)>>>(
          Csr(task.a), Csr(task.b), mask.rows, mask.columns, mask.count, data<T>(task.values));
    });
  };
  if (task.b.is_dense()) return launch(plain_kernel<float, true, true>);
  if (task.a.values()) {
    return launch(stops_early ? plain_kernel<float, false, true>
                              : plain_kernel<float, false, false>);
  }
  return launch(stops_early ? plain_kernel<int, false, true> : plain_kernel<int, false, false>);
}

Timer cusparse_product(const ProductTask& task, const Matrix& b_transposed) {
  return [=, handle = make_handle(task.stream)] {
    for (const cusparseSpGEMMAlg_t algorithm : {CUSPARSE_SPGEMM_DEFAULT, CUSPARSE_SPGEMM_ALG3}) {
      if (const auto seconds = time_product(task, b_transposed, handle.get(), algorithm)) {
        return *seconds;
      }
    }
    throw std::runtime_error("cuSPARSE lacks the memory for the unmasked product");
  };
}

Enqueue cusparse_sampled(const ProductTask& task) {
  const auto describe_dense = [](const Matrix& matrix) {
    return make(cusparseCreateDnMat, cusparseDestroyDnMat, matrix.rows(), matrix.columns(),
                matrix.columns(), matrix.values().data(), CUDA_R_32F, CUSPARSE_ORDER_ROW);
  };
  const auto call = [task, handle = make_handle(task.stream), a = describe_dense(task.a),
                     b = describe_dense(task.b),
                     c = describe(task.mask.with_values(task.values))](auto step, auto last) {
    check_sparse(step(handle.get(), kAsItIs, CUSPARSE_OPERATION_TRANSPOSE, &kOne, a.get(), b.get(),
                      &kZero, c.get(), CUDA_R_32F, CUSPARSE_SDDMM_ALG_DEFAULT, last));
  };
  task.stream.fill(task.values, 0);
  std::size_t bytes = 0;
  call(cusparseSDDMM_bufferSize, &bytes);
  const Buffer scratch = task.stream.allocate<char>(static_cast<std::int64_t>(bytes));
  call(cusparseSDDMM_preprocess, scratch.data());
  return [=] { call(cusparseSDDMM, scratch.data()); };
}

bool same_product(const ProductTask& task, const ProductBuffers& ours) {
  const Stream& stream = task.stream;
  const Buffer counts = stream.allocate<int>(2);
  stream.fill(counts, 0);
  const auto launch = [&](const auto* our_values, const auto* values) {
    const Entries mask(task);
    compare<<<blocks_for(mask.count), kBlock, 0, native(stream)>>>(
        Csr(ours.offsets, ours.indices, {}), our_values, mask.rows, mask.columns, mask.count,
        values, data<int>(counts));
  };
  if (task.a.values()) {
    launch(data<float>(ours.values), data<float>(task.values));
  } else {
    launch(data<std::int64_t>(ours.values), data<int>(task.values));
  }
  const std::vector<int> found = stream.download<int>(counts);
  return found[0] == found[1] && found[0] == stream.read(ours.count) &&
         found[0] == stream.read<int>(ours.offsets.slice(task.mask.rows(), 1));
}

Enqueue plain_dot(const Stream& stream, const Vector& a, const Vector& b, const Buffer& sum) {
  return [=] {
    stream.fill(sum, 0);
    dot_kernel<<<blocks_for(a.entries()), kBlock, 0, native(stream)>>>(
        {{}, a.indices(), a.values()}, a.entries(), {{}, b.indices(), b.values()}, b.entries(),
        data<float>(sum));
  };
}

}  // namespace riffle::bench
