#include "plugins/cpu/text/compiler.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "plugins/common/backend.h"
#include "plugins/cpu/host.h"

namespace riffle::cpu {
namespace {

namespace fs = std::filesystem;

// The two -fno-*-math options change no value: they let comparisons and roots vectorise.
constexpr const char* kOptions[] = {"-std=c++17",
                                    "-O3",
                                    "-march=native",
#ifdef __x86_64__
                                    "-mprefer-vector-width=512",
#endif
                                    "-ffp-contract=off",
                                    "-fno-math-errno",
                                    "-fno-trapping-math",
                                    "-fno-strict-aliasing",
                                    "-fno-exceptions",
                                    "-fvisibility=hidden",
                                    "-fPIC",
                                    "-shared",
                                    "-pipe",
                                    "-Wl,-z,defs"};

[[noreturn]] void fail(const std::string& message) {
  throw Error(ErrorCode::compile_failed, message);
}

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

fs::path find_compiler() {
  const char* const chosen = std::getenv("RIFFLE_CXX");
  const bool is_chosen = chosen != nullptr && *chosen != '\0';
  const fs::path name = is_chosen ? chosen : "c++";
  if (name.has_parent_path()) {
    if (is_program(name)) return fs::absolute(name);
  } else {
    const char* const path = std::getenv("PATH");
    std::istringstream folders(path != nullptr ? path : "/usr/bin:/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
      // A relative entry would run a program from the working directory.
      if (folder.starts_with('/') && is_program(folder / name)) return folder / name;
    }
  }
  fail(
      fmt::format("operator text needs a C++ compiler on the CPU, and {}: install g++ or clang "
                  "(apt install g++), set RIFFLE_CXX to one, or use a built-in operator",
                  is_chosen ? fmt::format("RIFFLE_CXX names '{}', which is not a program", chosen)
                            : "there is no c++ on PATH"));
}

// An upgrade changes the file, so this tells versions apart without running it.
std::string identify(const fs::path& compiler) {
  return fmt::format("{} = {}, {} bytes, written at {}", compiler.string(),
                     fs::canonical(compiler).string(), fs::file_size(compiler),
                     fs::last_write_time(compiler).time_since_epoch().count());
}

// A folder that only this user can enter, removed with its files.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    const char* const chosen = std::getenv("TMPDIR");
    const fs::path parent = fs::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
    std::string name = parent / "riffle-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      fail(fmt::format("cannot make a folder for the compiler in {}: {}; set TMPDIR to another",
                       parent.string(), std::strerror(errno)));
    }
    path_ = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path operator/(const char* name) const { return path_ / name; }

 private:
  fs::path path_;
};

std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

// Returns false if the program is known to have failed. An application that reaps its own children
// takes the status away.
bool run_program(std::vector<const char*> arguments, const fs::path& input, const fs::path& log) {
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  // The compiler must be able to wait for its own children, whatever the application does.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGCHLD);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &files, &attributes,
                                const_cast<char* const*>(arguments.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    fail(fmt::format("cannot start the compiler {}: {}; set RIFFLE_CXX to g++ or clang++",
                     arguments[0], std::strerror(error)));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status == 0;
}

}  // namespace

SystemCompiler::SystemCompiler(std::span<const char* const> options)
    : program_(find_compiler()), options_(options) {}

std::string SystemCompiler::toolchain() const {
  return fmt::format("{}\n{}\n{}", identify(program_), fmt::join(options_, " "), host().identity);
}

plugin::Compiled SystemCompiler::compile(const std::string& source) const {
  const TemporaryFolder folder;
  const fs::path input = folder / "operator.cpp";
  const fs::path library = folder / "operator.so";
  if (!(std::ofstream(input) << source << std::flush)) {
    fail(fmt::format("cannot write {}: {}; set TMPDIR to another folder", input.string(),
                     std::strerror(errno)));
  }
  std::vector<const char*> arguments{program_.c_str()};
  arguments.insert(arguments.end(), options_.begin(), options_.end());
  arguments.insert(arguments.end(), {"-x", "c++", "-", "-o", library.c_str()});
  const bool succeeded = run_program(std::move(arguments), input, folder / "log");
  plugin::Compiled made{
      .code = read_file(library), .log = read_file(folder / "log"), .assembly = {}};
  if (!succeeded || made.code.empty()) {
    fail(fmt::format("the operator does not compile with {}:\n{}", program_.string(), made.log));
  }
  return made;
}

std::string_view compile_library(const riffle_cache& cache, const std::string& name,
                                 const std::string& source) {
  const SystemCompiler compiler(kOptions);
  return plugin::cached_code(cache, name, source, compiler.toolchain(),
                             [&] { return compiler.compile(source); });
}

}  // namespace riffle::cpu
