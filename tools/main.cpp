// The grammar of the command line. CLI11 is slow to compile, so no other file includes it.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "riffle/algebra.h"
#include "tools/commands/commands.h"
#include "tools/files/mapping.h"
#include "tools/parse.h"
#include "tools/usage.h"

namespace riffle::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;

// CLI11 reads a positional "[a,b]" as a list. A last byte that no argument can hold prevents that.
constexpr char kShield = '\0';

// In reverse, as CLI11 takes them.
std::vector<std::string> shielded_arguments(int argc, char** argv) {
  std::vector<std::string> arguments;
  for (int at = argc - 1; at > 0; --at) {
    std::string& argument = arguments.emplace_back(argv[at]);
    if (argument.starts_with('[') && argument.ends_with(']')) argument += kShield;
  }
  return arguments;
}

// An option with one value. What `take` refuses is a usage error.
CLI::Option* add(CLI::App& app, const std::string& name, const std::string& value_name,
                 const std::string& help, std::function<void(const std::string&)> take) {
  const auto take_all = [name, take = std::move(take)](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (value.empty()) throw CLI::ValidationError(name, "the value is empty");
      try {
        take(value.substr(0, value.find(kShield)));
      } catch (const Error& error) {
        throw CLI::ValidationError(name, error.what());
      }
    }
    return true;
  };
  return app.add_option(name, take_all, help)->type_name(value_name);
}

template <class Text>
CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& value_name,
                      const std::string& help, Text& text) {
  return add(app, name, value_name, help, [&text](const std::string& value) { text = value; });
}

// `names` are in the order of Enum's values.
template <class Enum, class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& name, const std::string& help,
                        std::span<const std::string_view> names, Target& target) {
  return add(app, name, fmt::format("{}", fmt::join(names, "|")), help,
             [names, &target](const std::string& value) {
               target = static_cast<Enum>(parse_choice(value, names));
             });
}

CLI::Option* add_name(CLI::App& app, const std::string& name, const std::string& help,
                      std::span<const std::string_view> names, std::string& target) {
  return add(
      app, name, fmt::format("{}", fmt::join(names, "|")), help,
      [names, &target](const std::string& value) { target = names[parse_choice(value, names)]; });
}

Error given_twice(const std::string& name) {
  return {ErrorCode::invalid_argument, fmt::format("'{}' is given twice", name)};
}

void add_common(CLI::App& app, Common& common) {
  add_text(app, "--device", "NAME", "auto (the default), cpu, cuda:0, rocm:0, ...",
           common.device_name);
  add_text(app, "--config", "FILE", "A YAML config, in place of RIFFLE_CONFIG's", common.config);
  app.add_flag_callback("--json", [&common] { common.json = true; }, "Print the result as JSON");
}

CLI::Option* add_files(CLI::App& app, const std::string& name, const std::string& value_name,
                       const std::string& help, Call& call) {
  return add(app, name, value_name, help,
             [&call](const std::string& value) { call.files.emplace_back(value); })
      ->expected(1, -1)
      ->allow_extra_args();
}

void add_tuning(CLI::App& app, Call& call) {
  add(app, "--use", "KNOB=VALUE", "A tuning knob, over every rule; may be repeated",
      [&call](const std::string& value) {
        const auto setting = parse_assignment(value);
        if (!call.options.tuning.insert(setting).second) throw given_twice(setting.first);
      })
      ->take_all();
}

CLI::Option* add_monoid(CLI::App& app, Call& call) {
  return add_name(app, "--op", "What combines the elements", kMonoidNames, call.monoid);
}

CLI::Option* add_semiring(CLI::App& app, Call& call) {
  return add_name(app, "--semiring", "What adds, and what multiplies", kSemiringNames,
                  call.semiring);
}

CLI::Option* add_mask(CLI::App& app, Call& call) {
  CLI::Option* mask = add_text(app, "--mask", "M.mtx", "The entries to compute", call.mask);
  app.add_flag_callback(
         "--valued-mask", [&call] { call.valued_mask = true; }, "Leave out the mask's stored zeros")
      ->needs(mask);
  return mask;
}

void add_routing(CLI::App& app, Call& call) {
  CLI::Option* where =
      add_text(app, "--where", "EXPR", "A C++ expression that selects rows, such as 'x < 0'",
               call.expression);
  CLI::Option* by =
      add_text(app, "--by", "EXPR", "A C++ expression that gives a row's bucket, such as 'x % 16'",
               call.expression);
  CLI::Option* buckets =
      add(app, "--buckets", "K", "The number of buckets, for --by",
          [&call](const std::string& value) { call.buckets = parse_buckets(value); });
  by->excludes(where)->needs(buckets);
  buckets->needs(by);
  add(app, "--param", "NAME[:TYPE]=VALUE", "A number that the expression uses; may be repeated",
      [&call](const std::string& value) {
        const auto parameter = parse_parameter(value);
        for (const auto& earlier : call.parameters) {
          if (earlier.first == parameter.first) throw given_twice(parameter.first);
        }
        call.parameters.push_back(parameter);
      })
      ->take_all();
  add_choice<Order>(app, "--order", "The order within each part (default: stable)", kOrderNames,
                    call.options.order);
}

void define_partition(CLI::App& app, Call& call) {
  add_files(app, "columns", "FILE.npy", "Arrays of equal length: x0 (or x), x1, ...", call)
      ->required();
  add_routing(app, call);
  add_text(app, "-o,--output", "DIR", "The folder for the columns and offsets.npy", call.output)
      ->required();
}

void define_reduce(CLI::App& app, Call& call) {
  add_files(app, "array", "A.npy", "An array of numbers, of any shape", call)->required();
  add_monoid(app, call)->required();
}

void define_dot(CLI::App& app, Call& call) {
  add_files(app, "arrays", "A.npy B.npy", "Two arrays of numbers, of one shape", call)->required();
  add_semiring(app, call)->required();
}

void define_mxm(CLI::App& app, Call& call) {
  add_files(app, "matrices", "A.mtx B.mtx", "Two Matrix Market files", call)->required();
  add_mask(app, call)->required();
  add_semiring(app, call)->required();
  add_text(app, "-o,--output", "C.mtx", "The file for the product", call.output)->required();
}

void define_triangles(CLI::App& app, Call& call) {
  add_files(app, "graph", "G.mtx", "A square matrix, whose entries are undirected edges", call)
      ->required();
}

void add_nest(CLI::App& app, NestFlags& nest) {
  CLI::Option* loop = add(app, "--loop", "[OUTER/]NAME=EXTENT[:SCHEDULE]",
                          "A loop of parallel_for, inside the last one or else OUTER",
                          [&nest](const std::string& value) { nest.add_loop(value); });
  add_text(app, "--name", "NAME", "The nest's name, as the config has it", nest.name)->needs(loop);
  for (CLI::Option* repeated :
       {add(app, "--shared", "LOOP/NAME:TYPE[LENGTH]...", "A loop's shared array",
            [&nest](const std::string& value) { nest.add_shared(value); }),
        add(app, "--buffer", "NAME:TYPE", "A buffer that the bodies use",
            [&nest](const std::string& value) { nest.add_buffer(value); }),
        add(app, "--body", "TEXT", "C++ statements for the next innermost loop (default: none)",
            [&nest](const std::string& value) { nest.bodies.push_back(value); })}) {
    repeated->take_all()->needs(loop);
  }
  for (const char* other :
       {"columns", "--where", "--by", "--order", "--type", "--index-type", "--output"}) {
    loop->excludes(other);
  }
  loop->take_all();
}

void define_explain(CLI::App& app, Call& call, Question& question) {
  add_name(app, "primitive", "The primitive or command to explain", subject_names(),
           question.subject)
      ->required();
  add_files(app, "columns", "FILE", "The files, as the command takes them", call);
  add_routing(app, call);
  add_monoid(app, call);
  add_semiring(app, call);
  add_mask(app, call);
  CLI::Option* types = add(
      app, "--type", "TYPE,...", "In place of files: the columns' types, such as float32,int8[3]",
      [&question](const std::string& value) { question.shape.columns = parse_types(value); });
  CLI::Option* items =
      add(app, "--items", "N", "In place of files: the number of rows",
          [&question](const std::string& value) { question.shape.rows = parse_count(value); });
  types->needs(items)->excludes("columns");
  items->needs(types);
  add(app, "--index-type", "TYPE",
      "The type of the indices of gather, scatter and sparse_dot (default: int64)",
      [&question](const std::string& value) { question.index_type = parse_type(value); });
  add_choice<KernelPart>(app, "--show", "Print this part of each compiled kernel", kKernelPartNames,
                         question.show);
  add_text(app, "-o,--output", "PATH", "Ignored, so that 'explain' fits before a command line",
           call.output);
  add_nest(app, question.loops);
}

int run(int argc, char** argv) {
  Common common;
  Call call;
  Question question;

  CLI::App app("Reorders and reduces large arrays on the best processor at hand.", "riffle");
  app.set_version_flag("--version", fmt::format("riffle {}", version()));
  app.require_subcommand(0, 1);
  add_common(app, common);
  const auto command = [&](const std::string& name, const std::string& help) -> CLI::App& {
    CLI::App& added = *app.add_subcommand(name, help);
    add_common(added, common);
    return added;
  };
  command("devices", "List the devices, and the plugins that did not load").callback([&] {
    run_devices(common);
  });
  const auto calling = [&](const std::string& name, const std::string& help,
                           std::function<void(const Common&, const Call&)> act) -> CLI::App& {
    CLI::App& added = command(name, help);
    add_tuning(added, call);
    return *added.callback([&, name, act = std::move(act)] {
      if (question.subject.empty()) question.subject = name;
      try {
        settle_usage(call, question);
      } catch (const Error& error) {
        throw CLI::ValidationError(error.what());
      }
      act(common, call);
    });
  };
  define_partition(
      calling("partition", "Put the selected rows first, or group rows by bucket", run_partition),
      call);
  define_reduce(calling("reduce", "Print an array's sum, minimum or maximum", run_reduce), call);
  define_dot(calling("dot", "Print the dot product of two arrays", run_dot), call);
  define_mxm(calling("mxm", "Multiply two sparse matrices where a mask has entries", run_mxm),
             call);
  define_triangles(calling("triangles", "Count a graph's triangles", run_triangles), call);
  const auto explain = [&](const Common&, const Call&) { run_explain(common, call, question); };
  define_explain(calling("explain", "Show what a call would run", explain), call, question);

  try {
    app.parse(shielded_arguments(argc, argv));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    fmt::print(stderr, "riffle: {}\nRun with --help for the usage.\n", error.what());
    return kBadUsage;
  }
  if (!app.get_subcommands().empty()) return 0;
  fmt::print(stderr, "{}", app.help());
  return kBadUsage;
}

}  // namespace
}  // namespace riffle::cli

int main(int argc, char** argv) {
  riffle::cli::report_file_signals();
  try {
    return riffle::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "riffle: %s\n", error.what());
    return riffle::cli::kFailed;
  }
}
