#include "core/cache/kernel_cache.h"

#include <gmock/gmock.h>

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <fstream>

#include <atomic>
#include <csignal>
#include <future>
#include <latch>
#include <thread>

#include "tests/support/errors.h"
#include "tests/support/isolated.h"

namespace riffle::detail {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using test::message_of;
using testing::IsEmpty;
using testing::SizeIs;

constexpr uid_t kOtherUser = 65534;

std::string contents(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

void age(const fs::path& file, std::chrono::hours by) {
  fs::last_write_time(file, fs::file_time_type::clock::now() - by);
}

void on_threads(int count, const std::function<void(int)>& body) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.emplace_back(body, i);
}

// A failed expectation in a child fails the test.
void in_processes(int count, const std::function<void()>& body) {
  std::fflush(nullptr);
  std::vector<pid_t> children(count);
  for (pid_t& child : children) {
    child = fork();
    ASSERT_GE(child, 0);
    if (child != 0) continue;
    [&]() noexcept { body(); }();
    std::fflush(nullptr);
    _exit(testing::Test::HasFailure());
  }
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
}

class KernelCacheTest : public test::Isolated {
 protected:
  void SetUp() override { folder_ = root / "cache" / "riffle"; }

  // Whether `cache` had to compile. Either way, the artifacts must be the right ones.
  bool compiles(KernelCache& cache, const std::string& source,
                const std::string& toolchain = "cc") const {
    const Artifacts expected{source + std::string(padding_, '\0'), "log", toolchain};
    bool compiled = false;
    const auto artifacts = cache.get(source, toolchain, [&] {
      compiled = true;
      return Artifacts(expected);
    });
    EXPECT_TRUE(artifacts->code == expected.code);
    EXPECT_EQ(artifacts->log, expected.log);
    EXPECT_EQ(artifacts->assembly, expected.assembly);
    return compiled;
  }

  // The same for a new process, which has the disk alone.
  bool compiles(const std::string& source, const std::string& toolchain = "cc") const {
    KernelCache cache(folder_, max_bytes_);
    return compiles(cache, source, toolchain);
  }

  std::set<fs::path> files() const { return {fs::directory_iterator(folder_), {}}; }

  // Compiles a kernel, and returns the file that this adds.
  fs::path add(const std::string& source) const {
    const auto before = fs::exists(folder_) ? files() : std::set<fs::path>{};
    EXPECT_TRUE(compiles(source));
    for (const fs::path& file : files()) {
      if (!before.contains(file)) return file;
    }
    throw std::runtime_error("no entry was written");
  }

  fs::path folder_;
  std::int64_t max_bytes_ = 1 << 30;
  std::size_t padding_ = 16;
};

TEST_F(KernelCacheTest, HitsInMemoryAndOnDisk) {
  KernelCache cache(folder_, max_bytes_);
  EXPECT_TRUE(compiles(cache, "a"));
  EXPECT_FALSE(compiles("a"));
  fs::remove_all(folder_);
  EXPECT_FALSE(compiles(cache, "a"));
  EXPECT_TRUE(compiles(cache, "b"));
  EXPECT_FALSE(compiles("b"));
}

TEST_F(KernelCacheTest, AnotherSourceOrToolchainIsAnotherEntry) {
  for (const bool first : {true, false}) {
    EXPECT_EQ(compiles("ab", "c"), first);
    EXPECT_EQ(compiles("ab", "d"), first);
    EXPECT_EQ(compiles("ax", "c"), first);
    EXPECT_EQ(compiles("a", "bc"), first);
    EXPECT_EQ(compiles("c", "ab"), first);
  }
}

TEST_F(KernelCacheTest, ManyThreadsCompileOnce) {
  KernelCache cache({}, 0);
  std::atomic<int> compilations = 0;
  std::latch started(8);
  on_threads(8, [&](int) {
    started.count_down();
    const auto artifacts = cache.get("a", "cc", [&] {
      started.wait();
      ++compilations;
      return Artifacts{"code", "", ""};
    });
    EXPECT_EQ(artifacts->code, "code");
  });
  EXPECT_EQ(compilations, 1);
}

TEST_F(KernelCacheTest, DifferentKernelsCompileAtOnce) {
  KernelCache cache(folder_, max_bytes_);
  std::array<std::promise<void>, 2> compiling;
  std::array seen{compiling[0].get_future(), compiling[1].get_future()};
  on_threads(2, [&](int i) {
    cache.get(std::to_string(i), "cc", [&] {
      compiling[i].set_value();
      EXPECT_EQ(seen[1 - i].wait_for(60s), std::future_status::ready);
      return Artifacts{};
    });
  });
}

TEST_F(KernelCacheTest, AFailureReachesItsOwnCallerAndIsForgotten) {
  KernelCache cache(folder_, max_bytes_);
  on_threads(8, [&](int i) {
    const auto fail = [&]() -> Artifacts {
      throw Error(ErrorCode::compile_failed, std::to_string(i));
    };
    EXPECT_EQ(message_of(ErrorCode::compile_failed, [&] { cache.get("a", "cc", fail); }),
              std::to_string(i));
  });
  EXPECT_TRUE(compiles(cache, "a"));
}

TEST_F(KernelCacheTest, ManyProcessesShareTheFolder) {
  padding_ = 100'000;
  in_processes(6, [&] {
    for (int i = 0; i < 10; ++i) {
      compiles(std::to_string(i));
      // Others may still be writing this entry, and must never show a part of it.
      for (int again = 0; again < 5; ++again) EXPECT_FALSE(compiles(std::to_string(i)));
    }
  });
  EXPECT_THAT(files(), SizeIs(10));
}

TEST_F(KernelCacheTest, ManyProcessesEvictAtOnce) {
  max_bytes_ = 3 * static_cast<std::int64_t>(fs::file_size(add("0")));
  in_processes(4, [&] {
    for (int i = 0; i < 100; ++i) compiles(std::to_string(i % 10));
  });
  EXPECT_LE(files().size(), 3);
}

TEST_F(KernelCacheTest, AProcessKilledWhileWritingLeavesNoEntry) {
  padding_ = 100'000;
  const auto die_writing = [&] {
    const rlimit no_core{0, 0};
    const rlimit short_files{1000, 1000};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_FSIZE, &short_files);
    std::signal(SIGXFSZ, SIG_DFL);
    compiles("a");
  };
  EXPECT_EXIT(die_writing(), testing::KilledBySignal(SIGXFSZ), "");
  ASSERT_THAT(files(), SizeIs(1));
  const fs::path partial = *files().begin();

  EXPECT_NE(add("a"), partial);
  EXPECT_TRUE(fs::exists(partial)) << "its writer might be at work still";
  age(partial, 2h);
  add("b");
  EXPECT_FALSE(fs::exists(partial));
}

TEST_F(KernelCacheTest, ADamagedEntryIsCompiledAgain) {
  const fs::path entry = add("a");
  const std::string sound = contents(entry);
  std::vector<std::string> damaged{sound + "x", contents(add("b"))};
  for (std::size_t i = 0; i < sound.size(); ++i) {
    damaged.push_back(sound.substr(0, i));
    damaged.emplace_back(sound)[i] ^= 0x40;
  }
  for (const std::string& bytes : damaged) {
    write(entry, bytes);
    EXPECT_TRUE(compiles("a"));
    EXPECT_FALSE(compiles("a"));
  }
}

TEST_F(KernelCacheTest, OnlyAPlainFileIsAnEntry) {
  const fs::path entry = add("a");
  fs::rename(entry, root / "elsewhere");
  fs::create_symlink(root / "elsewhere", entry);
  EXPECT_TRUE(compiles("a"));
  fs::remove(entry);
  ASSERT_EQ(mkfifo(entry.c_str(), 0600), 0);
  EXPECT_TRUE(compiles("a"));
  fs::remove(entry);
  fs::create_directory(entry);
  EXPECT_TRUE(compiles("a"));
  EXPECT_THAT(files(), SizeIs(1));
}

TEST_F(KernelCacheTest, IsPrivateWhateverTheUmask) {
  const mode_t old = umask(0);
  const fs::path entry = add("a");
  umask(old);
  EXPECT_EQ(fs::status(folder_).permissions(), fs::perms::owner_all);
  EXPECT_EQ(static_cast<int>(fs::status(entry).permissions()), 0600);
}

TEST_F(KernelCacheTest, LoadsNothingThatOthersCanWrite) {
  const fs::path entry = add("a");
  for (const fs::perms opening : {fs::perms::group_write, fs::perms::others_write}) {
    for (const fs::path& path : {entry, folder_}) {
      fs::permissions(path, opening, fs::perm_options::add);
      EXPECT_TRUE(compiles("a")) << path;
      fs::permissions(path, opening, fs::perm_options::remove);
      EXPECT_FALSE(compiles("a")) << path;
    }
  }
}

TEST_F(KernelCacheTest, LoadsNothingThatAnotherUserOwns) {
  if (chown(add("a").c_str(), kOtherUser, -1) != 0) GTEST_SKIP() << "needs root";
  EXPECT_TRUE(compiles("a"));
  EXPECT_FALSE(compiles("a"));
  ASSERT_EQ(chown(folder_.c_str(), kOtherUser, -1), 0);
  EXPECT_TRUE(compiles("a"));
  EXPECT_TRUE(compiles("b"));
  EXPECT_THAT(files(), SizeIs(1));
}

TEST_F(KernelCacheTest, LoadsFromAReadOnlyFolder) {
  ASSERT_EQ(chmod(add("a").c_str(), 0444), 0);
  for (const fs::path& path : {root, root / "cache"}) ASSERT_EQ(chmod(path.c_str(), 0755), 0);
  ASSERT_EQ(chmod(folder_.c_str(), 0555), 0);
  in_processes(1, [&] {
    if (geteuid() == 0) {
      ASSERT_EQ(setuid(kOtherUser), 0);  // Nothing is read-only to root.
    }
    EXPECT_FALSE(compiles("a"));
    EXPECT_TRUE(compiles("b"));
  });
  EXPECT_THAT(files(), SizeIs(1));
  fs::permissions(folder_, fs::perms::owner_all);
}

TEST_F(KernelCacheTest, WorksWhenWritesFail) {
  in_processes(1, [&] {
    const rlimit short_files{20, 20};
    std::signal(SIGXFSZ, SIG_IGN);
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &short_files), 0);
    for (const std::size_t padding : {0, 100'000}) {
      padding_ = padding;
      EXPECT_TRUE(compiles("a"));
    }
  });
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(KernelCacheTest, WorksWithNoFolder) {
  fs::current_path(root);
  const std::pair<fs::path, std::int64_t> cases[] = {
      {"", max_bytes_}, {folder_, 0}, {write("file", "") / "riffle", max_bytes_}};
  for (const auto& [folder, max_bytes] : cases) {
    KernelCache cache(folder, max_bytes);
    EXPECT_TRUE(compiles(cache, "a"));
    EXPECT_FALSE(compiles(cache, "a"));
  }
  folder_ = root;
  EXPECT_THAT(files(), testing::ElementsAre(root / "file"));
}

TEST_F(KernelCacheTest, FindsItsFolderInTheEnvironment) {
  EXPECT_EQ(default_cache_folder(), root / ".cache/riffle");
  set("HOME", nullptr);
  EXPECT_EQ(default_cache_folder(), "");
  set("XDG_CACHE_HOME", "relative");
  EXPECT_EQ(default_cache_folder(), "");
  set("XDG_CACHE_HOME", (root / "xdg").c_str());
  EXPECT_EQ(default_cache_folder(), root / "xdg/riffle");
  set("RIFFLE_CACHE_DIR", root.c_str());
  EXPECT_EQ(default_cache_folder(), root);
}

TEST_F(KernelCacheTest, EvictsTheLeastRecentlyUsedOfItsOwnEntries) {
  const std::array entries{add("a"), add("b"), add("c")};
  const std::array others{write(folder_ / "notes.riffle-kernel", "mine"),
                          write(entries[1].string() + ".backup", "mine"),
                          write(folder_ / entries[1].stem(), "mine")};
  for (int i = 0; i < 3; ++i) {
    age(entries[i], 10h - i * 1h);
    age(others[i], 100h);
  }
  max_bytes_ = 3 * static_cast<std::int64_t>(fs::file_size(entries[0]));
  EXPECT_FALSE(compiles("a"));
  const fs::path newest = add("d");
  const std::set kept{entries[0], entries[2], newest, others[0], others[1], others[2]};
  EXPECT_EQ(files(), kept);

  padding_ = max_bytes_;
  EXPECT_TRUE(compiles("larger than the whole cache"));
  EXPECT_EQ(files(), kept);
}

TEST_F(KernelCacheTest, MemoryIsBounded) {
  KernelCache cache({}, 0);
  padding_ = KernelCache::kMemoryBytes / 8;
  const auto held = cache.get("held", "cc", [] { return Artifacts{"code", "", ""}; });
  for (int i = 0; i < 8; ++i) {
    EXPECT_TRUE(compiles(cache, std::to_string(i)));
    EXPECT_FALSE(compiles(cache, "0"));
  }
  EXPECT_TRUE(compiles(cache, "1"));
  EXPECT_EQ(held.use_count(), 1);
  EXPECT_EQ(held->code, "code");
}

}  // namespace
}  // namespace riffle::detail
