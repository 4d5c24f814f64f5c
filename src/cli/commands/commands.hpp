// The commands. Each has a file of its own, with its arguments, its options and its work.
#pragma once

#include <memory>

#include "cli/command_line.hpp"
#include "cli/console.hpp"

namespace raypick::cli {

Command pick_command();
Command cast_command();
Command render_command();
Command select_command();
Command nearest_command();
Command exposure_command();
Command verify_command();
Command pack_command();
Command bench_command();
Command info_command();

// Completes `command` with arguments of its own, which `add_options` binds and `run` then reads.
template <class Arguments>
Command make_command(Command command, void (*add_options)(Options&, Arguments&),
                     int (*run)(const Arguments&)) {
    const auto arguments = std::make_shared<Arguments>();
    command.add_options = [=](Options& options) {
        options.list_inputs_in(arguments->other_inputs);
        add_options(options, *arguments);
    };
    command.run = [=] {
        set_quiet(arguments->quiet);
        return run(*arguments);
    };
    return command;
}

}  // namespace raypick::cli
