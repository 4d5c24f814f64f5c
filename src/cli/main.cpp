#include <csignal>
#include <exception>
#include <new>
#include <string>

#include "cli/arguments.hpp"
#include "cli/console.hpp"

int main(int argc, char** argv) {
    using namespace raypick::cli;
    // Output sees a closed pipe, or a limit on a file's size, as a failed write instead.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    try {
        const std::optional<Arguments> arguments = parse_arguments(argc, argv);
        if (!arguments) return 0;
        set_quiet(arguments->quiet);
        return arguments->command(*arguments);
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
