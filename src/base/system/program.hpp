// What the program, and no library, asks of the operating system. posix/ and windows/ each define
// it.
#pragma once

#include <cstddef>
#include <cstdio>
#include <string>
#include <vector>

namespace raypick::base {

// Gives the words after the program's name. On Windows they are UTF-8, which `argv` is not.
std::vector<std::string> program_arguments(int argc, char** argv);

// After this, a closed pipe or a limit on a file's size fails a write, and does not end the
// program.
void survive_failed_writes();

// Has `clean_up` called if Ctrl-C or the like is about to end the program. It may run as a signal's
// handler, or on another thread.
void call_if_interrupted(void (*clean_up)());

bool is_terminal(std::FILE* stream);

// The width is in characters, and is 0 if this is no terminal.
std::size_t terminal_width(std::FILE* stream);

// Returns whether the stream is a terminal that will obey ANSI escape codes.
bool enable_escape_codes(std::FILE* stream);

}  // namespace raypick::base
