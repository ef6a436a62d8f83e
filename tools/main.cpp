// The grammar of the command line. CLI11 is slow to compile, so no other file includes it.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "tools/commands/commands.h"
#include "tools/files/mapping.h"
#include "tools/parse.h"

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

Error given_twice(const std::string& name) {
  return {ErrorCode::invalid_argument, fmt::format("'{}' is given twice", name)};
}

void add_common(CLI::App& app, Common& common) {
  add_text(app, "--device", "NAME", "auto (the default), cpu, cuda:0, rocm:0, ...",
           common.device_name);
  add_text(app, "--config", "FILE", "A YAML config, in place of RIFFLE_CONFIG's", common.config);
  app.add_flag_callback("--json", [&common] { common.json = true; }, "Print the result as JSON");
}

void add_call(CLI::App& app, Call& call) {
  add(app, "columns", "FILE.npy", "Arrays of equal length: x0 (or x), x1, ...",
      [&call](const std::string& value) { call.files.emplace_back(value); })
      ->expected(1, -1)
      ->allow_extra_args();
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
  add(app, "--use", "KNOB=VALUE", "A tuning knob, over every rule; may be repeated",
      [&call](const std::string& value) {
        const auto setting = parse_assignment(value);
        if (!call.options.tuning.insert(setting).second) throw given_twice(setting.first);
      })
      ->take_all();
}

// Refuses the flags that do not suit the primitive. `partition` with --by is bucket_partition.
void check_routing(const Call& call, Question& question) {
  using enum Primitive;
  Primitive& primitive = question.primitive;
  const auto require = [&](bool met, std::string_view flags) {
    const std::string_view name = kPrimitiveNames[static_cast<std::size_t>(primitive)];
    if (!met) throw CLI::ValidationError(fmt::format("{} takes {}", name, flags));
  };
  if (primitive == gather || primitive == scatter) {
    require(call.expression.empty() && call.parameters.empty(), "no --where, --by or --param");
    question.row_numbers = question.row_numbers.value_or(Scalar::int64);
    return;
  }
  require(!question.row_numbers, "no --index-type");
  if (primitive == partition) {
    require(!call.expression.empty(), "either --where EXPR, or --by EXPR with --buckets K");
    if (call.buckets) primitive = bucket_partition;
  } else if (primitive == bucket_partition || primitive == permutation || primitive == histogram) {
    require(call.buckets.has_value(), "--by EXPR with --buckets K");
  } else {
    require(!call.expression.empty() && !call.buckets, "--where EXPR");
  }
  require(!call.buckets || call.options.order != Order::reversed, "no --order reversed");
}

void define_partition(CLI::App& app, const Common& common, Call& call) {
  add_call(app, call);
  app.get_option("columns")->required();
  add_text(app, "-o,--output", "DIR", "The folder for the columns and offsets.npy", call.output)
      ->required();
  app.callback([&] {
    Question question;
    check_routing(call, question);
    run_partition(common, call);
  });
}

// Returns the flag that the others need.
CLI::Option* add_nest(CLI::App& app, NestFlags& nest) {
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
  return loop->take_all();
}

void define_explain(CLI::App& app, const Common& common, Call& call, Question& question) {
  add_choice<Primitive>(app, "primitive", "The primitive to explain", kPrimitiveNames,
                        question.primitive)
      ->required();
  add_call(app, call);
  CLI::Option* types = add(
      app, "--type", "TYPE,...", "In place of files: the columns' types, such as float32,int8[3]",
      [&question](const std::string& value) { question.shape.columns = parse_types(value); });
  CLI::Option* items =
      add(app, "--items", "N", "In place of files: the number of rows",
          [&question](const std::string& value) { question.shape.rows = parse_count(value); });
  types->needs(items)->excludes("columns");
  items->needs(types);
  add(app, "--index-type", "TYPE",
      "The type of gather's and scatter's row numbers (default: int64)",
      [&question](const std::string& value) { question.row_numbers = parse_type(value); });
  add_choice<KernelPart>(app, "--show", "Print this part of each compiled kernel", kKernelPartNames,
                         question.show);
  add_text(app, "-o,--output", "DIR", "Ignored, so that 'explain' fits before a command line",
           call.output);
  CLI::Option* loop = add_nest(app, question.loops);
  app.callback([&, loop] {
    if (question.primitive > Primitive::parallel_for) {
      throw CLI::ValidationError("the command explains the primitives up to parallel_for");
    }
    if ((question.primitive == Primitive::parallel_for) == loop->empty()) {
      throw CLI::ValidationError("parallel_for, and no other primitive, takes --loop");
    }
    if (loop->empty()) {
      if (call.files.empty() && question.shape.columns.empty()) {
        throw CLI::RequiredError("A .npy file, or --type with --items,");
      }
      check_routing(call, question);
    }
    run_explain(common, call, question);
  });
}

int run(int argc, char** argv) {
  Common common;
  Call call;
  Question question;

  CLI::App app("Reorders large arrays on the best processor at hand.", "riffle");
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
  define_partition(command("partition", "Put the selected rows first, or group rows by bucket"),
                   common, call);
  define_explain(command("explain", "Show what a call would run"), common, call, question);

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
