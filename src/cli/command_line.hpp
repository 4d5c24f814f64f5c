// How a command declares its options. CLI11 does the parsing, and is slow to compile, so only
// command_line.cpp includes it.
#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/values.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace raypick::cli {

// Each call adds a rule to an option that has been declared.
class Option {
public:
    explicit Option(CLI::Option* option) : option_(option) {}

    Option& required();
    Option& repeatable();
    Option& needs(Option other);
    Option& excludes(Option other);

private:
    CLI::Option* option_;
};

// Declares one command's options. `names` is like "-o,--output", and `form` stands for the value in
// the help. Targets must outlive the parsing.
class Options {
public:
    // It is called with each value, which is never empty, and throws `UsageError` to refuse one.
    using Store = std::function<void(std::string_view)>;

    explicit Options(CLI::App& command) : command_(&command) {}

    // The help lists the options that follow under this heading.
    void heading(const char* title) { heading_ = title; }

    // Takes one or more values that follow no option's name.
    void operands(const char* form, std::string_view help, Store store);
    Option flag(const char* names, std::string_view help, bool& target);
    Option value(const char* names, std::string_view form, std::string_view help, Store store);
    Option file(const char* names, std::string_view form, std::string_view help,
                std::filesystem::path& target);
    // The same for a file that the command reads. If it is given, it is added to `inputs`.
    Option input_file(const char* names, std::string_view form, std::string_view help,
                      std::filesystem::path& target);

    // No output may replace these files. The list must be set before any input is declared.
    void list_inputs_in(std::vector<std::filesystem::path>& inputs) { inputs_ = &inputs; }
    [[nodiscard]] std::vector<std::filesystem::path>& inputs() const { return *inputs_; }

    // The value is one of the words, and `target` gets what that word means.
    template <class Meaning, class Target>
    Option choice(const char* names, std::initializer_list<std::pair<const char*, Meaning>> words,
                  std::string_view help, Target& target) {
        std::vector<std::string> list;
        std::vector<Meaning> meanings;
        for (const auto& [word, meaning] : words) {
            list.emplace_back(word);
            meanings.push_back(meaning);
        }
        return value(names, joined(list, "|"), help,
                     [list, meanings, &target](std::string_view text) {
                         target = meanings[parse_choice(text, list)];
                     });
    }

private:
    CLI::App* command_;
    const char* heading_ = "Options";
    std::vector<std::filesystem::path>* inputs_ = nullptr;
};

struct Command {
    const char* name;
    const char* summary;
    const char* examples;
    std::function<void(Options&)> add_options = {};
    std::function<int()> run = {};  // It returns the exit status, or throws.
};

// A command line asks either for a command, or for the help or the version as `text`.
struct Request {
    const Command* command = nullptr;
    std::string text;
};

// Stores the options' values, or throws `UsageError`.
Request parse_command_line(std::span<const Command> commands, std::vector<std::string> words);

}  // namespace raypick::cli
