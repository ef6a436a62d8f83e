// The whole public C++ API.
#pragma once

#include "riffle/algebra.h"
#include "riffle/buckets.h"
#include "riffle/buffer.h"
#include "riffle/device.h"
#include "riffle/error.h"
#include "riffle/explain.h"
#include "riffle/host_table.h"
#include "riffle/op.h"
#include "riffle/options.h"
#include "riffle/partition.h"
#include "riffle/permute.h"
#include "riffle/reduce.h"
#include "riffle/runtime.h"
#include "riffle/sparse.h"
#include "riffle/stream.h"
#include "riffle/type.h"
