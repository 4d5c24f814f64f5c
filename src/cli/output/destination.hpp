// Where a command's results go, and in what format.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string_view>

#include "cli/arguments.hpp"
#include "cli/output/output.hpp"

namespace raypick::cli {

// Throws `UsageError` if `output`, which may be standard output, is the same file as an input.
void check_not_replaced(std::span<const std::filesystem::path> inputs,
                        const std::filesystem::path& output);

// Does that for the models and the other inputs. It also throws if two of those are standard input.
void check_files(const CommonArguments& arguments, const std::filesystem::path& output);

// Whether two outputs lead to one file.
bool is_same_output(const std::filesystem::path& one, const std::filesystem::path& other);

// A command that writes a table calls this before it reads anything. It does `check_files`, and
// refuses an output whose name promises another format, or one that cannot hold --material.
void check_table_output(const CommonArguments& arguments);

// --format decides, or else the output's extension, or else whether the output is a terminal.
TableFormat choose_format(const CommonArguments& arguments, const Output& output);

// Opens an output that is no table. Throws `UsageError` unless the name has one of `extensions`, or
// stands for a device or a pipe.
Output open_binary_output(const CommonArguments& arguments,
                          std::initializer_list<std::string_view> extensions);

}  // namespace raypick::cli
