#include <array>
#include <exception>
#include <new>
#include <string>

#include "base/system/program.hpp"
#include "base/system/workers.hpp"
#include "cli/command_line.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/output/output.hpp"

namespace {

int run_program(int argc, char** argv) {
    using namespace raypick::cli;
    try {
        const std::array commands = {pick_command(),   cast_command(),    render_command(),
                                     select_command(), nearest_command(), exposure_command(),
                                     verify_command(), pack_command(),    bench_command(),
                                     info_command()};
        const Request request =
            parse_command_line(commands, raypick::base::program_arguments(argc, argv));
        if (request.command != nullptr) return request.command->run();
        Output({}).write(request.text);
        return 0;
    } catch (const UsageError& error) {
        print_error(std::string(error.what()) + " (see --help)");
        return 2;
    } catch (const std::bad_alloc&) {
        print_error("out of memory");
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    raypick::base::survive_failed_writes();
    const int status = run_program(argc, argv);
    raypick::base::end_workers();
    return status;
}
