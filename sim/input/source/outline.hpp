#pragma once

#include <string>
#include <string_view>
#include <vector>

// A rough reading of C++ that need not compile: enough to tell device code from the rest.

namespace warpcost {

/// The text with comments and the insides of literals turned into blanks. Offsets stay the same.
std::string code_only(std::string_view text);

/// The identifiers in `code`, as views into it.
std::vector<std::string_view> words_of(std::string_view code);
bool has_word(std::string_view code, std::string_view word);

/// Splits at the commas that no bracket encloses.
std::vector<std::string_view> split_arguments(std::string_view list);

/// One thing at file or namespace scope, or a stretch of text that is not C++ at all.
struct Declaration {
    std::size_t begin = 0;
    std::size_t end = 0;
    int first_line = 0;
    int last_line = 0;
    std::string head;  ///< Its code up to the body or the initial value.
    bool is_prose = false;
    bool is_device_code = false;
    std::string kernel;  ///< With its namespaces, if this defines one.
    std::string template_parameters;
};

std::vector<Declaration> outline(std::string_view text);

/// Blanks a declaration out, but for its line breaks and preprocessor lines.
void erase_declaration(std::string& text, const Declaration& declaration);

}  // namespace warpcost
