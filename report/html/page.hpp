#pragma once

// Self-contained pages and pictures, for light and dark screens.

#include <span>
#include <string>
#include <string_view>

#include "report/text/terminal.hpp"

namespace warpcost::report {

/// Any text as text of HTML or SVG, in an element or an attribute.
std::string escaped(std::string_view text);

/// `<tag>text</tag>`, with the text escaped.
std::string element(std::string_view tag, std::string_view text, std::string_view css_class = "");

/// The same around what is HTML already.
std::string container(std::string_view tag, std::string_view html, std::string_view css_class = "");

std::string_view css_class_of(Tone tone);

/// A whole document around `body`, which is HTML. The title is also its heading.
std::string html_page(std::string_view title, std::string_view body);

/// Several <svg> elements as one, each below the last.
std::string stacked(std::span<const std::string> pictures);

/// The picture with sentences below it, broken into lines that fit.
std::string captioned(const std::string& picture, std::span<const std::string> sentences);

/// An <svg> element as a file of its own.
std::string svg_file(std::string_view picture);

}  // namespace warpcost::report
